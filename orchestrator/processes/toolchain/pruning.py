"""Deletes the cache's copies for other versions, once nothing has used them lately."""

import fcntl
import os
import shutil
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

KEPT_S = 14 * 86_400


@cache
def use_and_prune(copy: Path) -> None:
    """Mark an installed folder as in use while this process lives, and prune those beside it."""
    with suppress(OSError):  # The cache may be read-only.
        fcntl.flock(os.open(copy / ".complete", os.O_RDONLY), fcntl.LOCK_SH)
        (copy / ".complete").touch()
    for marker in copy.parent.glob(f"{'[0-9a-f]' * len(copy.name)}/.complete"):
        with suppress(OSError), marker.open("rb") as file:
            if marker.stat().st_mtime < time.time() - KEPT_S:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                marker.unlink()
                shutil.rmtree(marker.parent)
