"""The paths that users type, and the text files that they write."""

import os
from pathlib import Path

from orchestrator.errors import UserError


def expanded(path: str | Path) -> Path:
    """With `~` read as a shell reads it. `Path.expanduser` raises on a slip such as `~runs/a`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_text(path: Path, limit_bytes: int) -> str:
    """The text of a UTF-8 file, without a byte-order mark and with its line ends made plain."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit_bytes + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeError as error:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8")
    if len(text.encode()) > limit_bytes:
        raise UserError(f"{path} is over the limit of {limit_bytes:,} bytes")
    return text
