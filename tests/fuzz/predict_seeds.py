"""Commands that change each kind of option."""

from typing import Iterator

COMMANDS = [
    "7.7.1- build //...",
    "7.7.1 --max_idle_secs 9 run -c opt --copt -march=ivybridge //app -- argument",
    "7.7.1 test --nocache_test_results --test_env=A=1 -- //... -//math:all @repo+//a:b",
    "7.7.1 build --per_file_copt=+math/.*,-.*stats.c@-g,-DX=1 --linkopt=-lm math/... :app",
    "7.3.1 build --action_env=PATH --host_action_env==A --repo_env=CC=cc --define=a=b //app",
    "9.0.0 build --disk_cache=cache --remote_header=Authorization=abcdefgh --//a:flag //app",
]


def seeds() -> Iterator[bytes]:
    for command in COMMANDS:
        yield command.replace(" ", "\n").encode()
