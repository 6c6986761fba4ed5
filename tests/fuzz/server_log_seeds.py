"""The start of each real server log, to the end of its first command."""

from typing import Iterator

import output_base_seeds


def seeds() -> Iterator[bytes]:
    for log in output_base_seeds.seeds():
        yield log[:log.index(b"\n", log.index(b"Finished command")) + 1]
