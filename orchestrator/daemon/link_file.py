"""`link.json`: the dashboard's port and key, which outlast a restart so that open pages do too."""

import secrets
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field

from orchestrator.base.errors import UserError
from orchestrator.base.stored_files import read_stored

LINK_FILE = "link.json"


class Link(BaseModel):
    format: int = 1
    host: str = ""
    port: int = Field(0, ge=0, le=65_535)
    key: str = Field(default_factory=lambda: secrets.token_hex(16), pattern="^[0-9a-f]{32}$")


def read_link(state: Path) -> Link:
    """The last one, or a new one if that cannot be read."""
    with suppress(OSError, UserError):
        return read_stored(state / LINK_FILE, Link, "")
    return Link()
