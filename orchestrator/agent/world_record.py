"""`world.json`: a world of persistent bots, apart from what its save holds."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from orchestrator.base.stored_files import read_stored
from policies.llm.order import Order
from policies.skills.primitives import Cell

FORMAT = 1
WORLD_FILE = "world.json"
SAVE_FOLDER = "save"


class LastSeen(BaseModel):
    player: str = ""
    server: str = ""
    x: float = 0
    y: float = 0
    z: float = 0
    biome: str | None = None
    health: float = 0
    inventory: dict[str, int] = {}


class BotRecord(BaseModel):
    name: str
    seat: int
    """Which of the world's players it is."""
    last_seen: LastSeen = LastSeen()
    workstations: dict[str, Cell] = {}
    orders: list[Order] = []


class WorldRecord(BaseModel):
    format: int = FORMAT
    options: dict[str, Any]
    """Those that were given. The daemon's own model is not among them."""
    bots: list[BotRecord] = []
    store: dict[str, int] = {}
    """What did not fit of the kits."""


def read_world_record(folder: Path) -> WorldRecord:
    return read_stored(folder / WORLD_FILE, WorldRecord, f"move {folder} away")
