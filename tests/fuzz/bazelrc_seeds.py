"""An rc file with each kind of line, and both forms of project file."""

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
    yield b"""project = {"configs": {"a": ["--stamp", '-c', "opt"]}, "default_config": "a"}"""
    yield b"""project = create(buildable_units = [  # a comment
    create(name = "a", target_patterns = [":all", "-:b"], flags = ["--stamp"], is_default = True)])
"""
