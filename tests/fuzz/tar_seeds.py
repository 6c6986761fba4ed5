"""Archives as an engine makes them: of a file, a link and a folder, with short and long names."""

import io
import tarfile
from typing import Iterator


def archive(*entries: tuple[str, bytes]) -> bytes:
    output = io.BytesIO()
    for name, kind in entries:
        entry = tarfile.TarInfo(name)
        entry.type = kind
        entry.size = 3 if kind == tarfile.REGTYPE else 0
        entry.linkname = name if kind == tarfile.SYMTYPE else ""
        output.write(entry.tobuf(tarfile.PAX_FORMAT) + (b"log".ljust(512) if entry.size else b""))
    return output.getvalue()


def seeds() -> Iterator[bytes]:
    for name in "log", "long" * 30:
        yield archive((name, tarfile.REGTYPE))
        yield archive((name, tarfile.SYMTYPE))
        yield archive(("top", tarfile.DIRTYPE), (f"top/{name}", tarfile.REGTYPE))
    yield archive(("top", tarfile.DIRTYPE), ("top/../log", tarfile.REGTYPE))
