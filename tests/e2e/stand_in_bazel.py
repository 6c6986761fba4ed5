"""Plays Bazel where a test needs exact timing or a failure. Its first argument is its version.

It prints its other arguments, writes $LOG where a log is asked for, and becomes `sh -c "$THEN"`.
"""

import os
import re
import signal
import sys
from pathlib import Path


def main(version, *args):
    if args == ("--version",):
        print("bazel", version)
        return
    assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])
    print(*args, flush=True)
    for arg in args:
        name, _, path = re.sub(r"^--default_override=\d+:\w+=", "", arg).partition("=")
        if "execution_log" not in name:
            continue
        if ("compact" in name) != (version >= "7.1") and "json" not in name:
            sys.exit(2)
        if "LOG" in os.environ:
            Path(path).write_bytes(Path(os.environ["LOG"]).read_bytes())
    if "COUNT" in os.environ:
        count_interrupts()
    os.execv("/bin/sh", ["sh", "-c", os.environ.get("THEN", "")])


def count_interrupts():
    """Prints a line for each SIGINT, until SIGTERM."""
    signals = {signal.SIGINT, signal.SIGTERM}
    signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    print("ready", flush=True)
    while signal.sigwait(signals) == signal.SIGINT:
        print("interrupt", flush=True)
    sys.exit(8)


if __name__ == "__main__":
    main(*sys.argv[1:])
