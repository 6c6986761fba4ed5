"""An rc file with each kind of line."""

from typing import Iterator


def seeds() -> Iterator[bytes]:
    yield b"""\xef\xbb\xbfstartup --max_idle_secs 9 # a comment
common --enable_platform_specific_config\r
build:linux --copt '-DA="b c"' \\
  --config=b
run:a -c opt --execution_log_json_file=log
try-import missing
try-import-if-bazel-version >=8.1.0 .bazelrc
"""
