"""The address of a server, and the names under which bots log in to one."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

DEFAULT_PORT = 25565
MAX_NAMES = 1_000
_MAX_NAME_LETTERS = 16
_HOST = re.compile(r"[\w.:-]{1,253}")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self}"


def parse_address(text: str) -> Address:
    """HOST, HOST:PORT or [IPV6]:PORT."""
    text = text.strip()
    try:
        parts = urlsplit(f"//{text}")
        host, port = parts.hostname or "", parts.port
        # A bare number is a port, which is all that the game shows for a LAN world.
        plain = parts.netloc == text and "@" not in text and not text.isdigit()
        if plain and _HOST.fullmatch(host) and host.encode("idna") and port != 0:
            return Address(host, port or DEFAULT_PORT)
    except ValueError:
        pass
    raise ValueError("write it as HOST:PORT, such as localhost:25565 or [::1]:25565")


def parse_names(given: object) -> list[str]:
    """Players' names, from a list or from text with commas. None can change a command's meaning."""
    words = given if isinstance(given, list | tuple) else str(given).split(",", MAX_NAMES)
    if len(words) > MAX_NAMES:
        raise ValueError(f"more than {MAX_NAMES:,} names")
    names = [name for word in words if (name := str(word).strip())]
    seen: set[str] = set()
    for name in names:
        if not re.fullmatch(r"\w+", name, re.ASCII):
            raise ValueError(
                f"{name[:40]!r} is not a player's name; use only letters, digits and _"
            )
        if len(name) > _MAX_NAME_LETTERS:
            raise ValueError(
                f"{name[:40]} has {len(name)} characters; the game allows {_MAX_NAME_LETTERS}"
            )
        if name.lower() in seen:
            raise ValueError(f"{name} is listed twice, and a second login would kick the first")
        seen.add(name.lower())
    return names
