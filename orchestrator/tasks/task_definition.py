"""The model of a task file. What needs the game's data is checked in `task_files/resolution.py`."""

import base64
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from orchestrator.base.errors import UserError
from orchestrator.base.folders import expanded
from orchestrator.inputs.living_options import Difficulty
from orchestrator.inputs.options import ANY_CASE, Options, folder_of, suggest
from orchestrator.inputs.toml_files import read_toml
from orchestrator.tasks.setup_commands import parse_command
from policies.skills.building.file_names import is_structure_file
from policies.skills.checks import BlockXZ, BlockY, Check, Count, Name
from policies.skills.game_data import normalise_name

MAX_TEAM = 32
MAX_MILESTONES = 100
MAX_AT_END = 300
MAX_COMMANDS = 1_000
MAX_KIT_ITEMS = 256
MAX_GOAL_CHARACTERS = 2_000
MAX_NBT_BYTES = 200_000
FLAT_START = (0, 64, 0)
_SCORED_KEYS = {"milestones", "at_end", "blueprint"}
_EXPERIMENT_KEYS = {"task", "policies", "seeds", "bots", "backend", "mode", "world", "out"}


def _with_plain_keys(given: object) -> object:
    if not isinstance(given, dict):
        return given
    plain = {normalise_name(str(key)): value for key, value in given.items()}
    if len(plain) < len(given):
        raise ValueError("a key is given under two spellings; keep one")
    return plain


PLAIN_KEYS = BeforeValidator(_with_plain_keys)
Kit = Annotated[dict[Name, Count], Field(max_length=MAX_KIT_ITEMS)]


class Milestone(Check):
    name: str = ""
    """By default, the item or whatever else it checks."""

    @field_validator("name")
    @classmethod
    def _check_label(cls, name: str) -> str:
        if not (re.fullmatch(r"[^\W_].{0,59}", name := name.strip()) and name.isprintable()):
            raise ValueError("takes 1 to 60 characters, of which the first is a letter or a digit")
        return name

    @model_validator(mode="after")
    def _name_by_default(self) -> Self:
        if not self.name:
            subjects = self.item, self.killed, self.wearing, self.biome, self.block
            subject = next(filter(None, subjects), self.no_mob and f"no {self.no_mob}")
            subject = subject or ("slept" if self.slept else None)
            usual = subject or ("alive" if self.x is None else f"at_{self.x}_{self.z}")
            name = normalise_name(subject.partition("[")[0]) if subject else usual
            self.__dict__["name"] = name[:60]
        return self


class PlacedBlueprint(Options):
    """The parameters of the `build` skill, with a fixed corner. The skill checks them."""

    structure: Name
    blocks: Any = None
    dimensions: Any = None
    x: BlockXZ
    y: BlockY
    z: BlockXZ
    nbt: Annotated[str, Field(max_length=2 * MAX_NBT_BYTES)] | None = None
    """The bytes of a structure file in base64, so that a run needs no file."""

    @property
    def corner(self) -> tuple[int, int, int]:
        return self.x, self.y, self.z

    @property
    def parameters(self) -> dict[str, Any]:
        return self.model_dump(exclude={"nbt"}, exclude_none=True)


class TaskFile(Options):
    goal: str = Field("", max_length=MAX_GOAL_CHARACTERS)
    budget_s: float = Field(ge=0.05, le=86_400)
    terrain: Annotated[Literal["seed", "flat"], ANY_CASE] = "seed"
    start: tuple[BlockXZ, BlockY | None, BlockXZ] | None = None
    """Written as [x, z], it is on the ground."""
    difficulty: Difficulty = "peaceful"
    living: bool = False
    xray: bool = False
    team: int = Field(1, ge=1, le=MAX_TEAM)
    kit: tuple[Kit, ...] = Field((), max_length=MAX_TEAM)
    """One for each bot. A single table is every bot's."""
    shuffle_kits: bool = False
    setup: tuple[str, ...] = Field((), max_length=MAX_COMMANDS)
    milestones: tuple[Annotated[Milestone, PLAIN_KEYS], ...] = Field((), max_length=MAX_MILESTONES)
    at_end: tuple[Annotated[Check, PLAIN_KEYS], ...] = Field((), max_length=MAX_AT_END)
    blueprint: PlacedBlueprint | None = None
    score: Annotated[Literal["milestones", "items", "at_end"], ANY_CASE] = "milestones"
    """The milestones reached, the kinds of item held, or the share of `at_end` that holds."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:8]

    @property
    def has_checks(self) -> bool:
        return bool(self.milestones or self.at_end or self.blueprint)

    @property
    def fixed_start(self) -> tuple[int, int, int] | None:
        """The first bot's block, if that is known before the terrain is."""
        x, y, z = self.start or (FLAT_START[0], None, FLAT_START[2])
        if y is None:
            return (x, FLAT_START[1], z) if self.terrain == "flat" else None
        return x, y, z

    def kit_of(self, bot: int) -> dict[str, int]:
        return self.kit[bot] if self.kit else {}

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        if isinstance(kit := given.get("kit"), dict):
            team = str(given.get("team", 1)).removesuffix(".0")
            bots = min(int(team), MAX_TEAM) if re.fullmatch(r"[0-9]{1,9}", team) else 1
            given = given | {"kit": [kit] * bots if kit else []}
        scored_by_blueprint = given.get("blueprint") and not given.get("milestones")
        return {"score": "at_end"} | given if scored_by_blueprint else given

    @field_validator("setup", "milestones", "at_end", mode="before")
    @classmethod
    def _list_a_single_one(cls, given: object) -> object:
        return [given] if isinstance(given, str | dict) else given

    @field_validator("start", mode="before")
    @classmethod
    def _read_start(cls, given: object) -> object:
        if given is None:
            return None
        if not isinstance(given, list | tuple) or len(given) not in (2, 3):
            raise ValueError("write [x, y, z], or [x, z] for the ground there")
        return given if len(given) == 3 else (given[0], None, given[1])

    @field_validator("blueprint", mode="before")
    @classmethod
    def _read_structure_file(cls, given: object, info: ValidationInfo) -> object:
        if not isinstance(given := _with_plain_keys(given), dict) or given.get("nbt"):
            return given
        if not is_structure_file(typed := str(given.get("structure")).strip()):
            return given
        path = folder_of(info) / expanded(typed)
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        if path.stat().st_size > MAX_NBT_BYTES:
            raise ValueError(f"{path} is over the limit of {MAX_NBT_BYTES:,} bytes")
        return given | {"nbt": base64.b64encode(path.read_bytes()).decode()}

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not self.has_checks and self.score != "items":
            raise ValueError("nothing is checked; give milestones or at_end")
        if self.score == "at_end" and not (self.at_end or self.blueprint):
            raise ValueError('score = "at_end" needs at_end or a blueprint')
        if self.kit and len(self.kit) != self.team:
            raise ValueError(
                f"kit lists {len(self.kit)} for a team of {self.team}; "
                "list one for each bot, or write one table for all"
            )
        names = [each.name for each in self.milestones]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two milestones are named {twice!r}; give each a name of its own")
        for command in self.setup:
            parse_command(command, self.team)
        return self

    @classmethod
    def _explain(cls, error: ValidationError) -> str:
        return explain(error)


_TABLES: dict[str, type[BaseModel]] = {
    "milestones": Milestone,
    "at_end": Check,
    "blueprint": PlacedBlueprint,
}


def explain(error: ValidationError, within: tuple[str | int, ...] = ()) -> str:
    """One line such as `milestones 2: item: unknown item`. Entries count from 1."""
    problem = error.errors()[0]
    path = [*within, *(key for key in problem["loc"] if key != "[key]")]
    message, kind = problem["msg"], problem["type"]
    if kind == "extra_forbidden":
        key = str(path.pop())
        known = (_TABLES[str(path[0])] if path else TaskFile).model_fields.keys() - {"nbt"}
        message = f"unknown key {key[:60]!r}; {suggest(key, sorted(known))}"
        if path and key in TaskFile.model_fields:
            message = f"{key} belongs to the whole task; move it above the first [table]"
    elif kind == "missing":
        message = f"{path.pop()} is required"
    elif kind == "value_error":
        message = message.removeprefix("Value error, ")
    elif kind == "too_long":
        message = f"has more than the limit of {problem['ctx']['max_length']:,} entries"
    else:
        expected = {"tuple_type": "write a list", "model_type": "write a table, { key = value }"}
        message = expected.get(kind) or message[0].lower() + message[1:]
        message += f", not {repr(problem['input'])[:60]}"
    where = "".join(f" {key + 1}" if isinstance(key, int) else f": {key[:60]}" for key in path)
    return f"{where}: {message}".removeprefix(": ")


def read_task_file(path: Path) -> TaskFile:
    if not (written := read_toml(path)):
        raise UserError(f"{path} is empty; a task needs budget_s, and milestones or at_end")
    if written.keys() & _EXPERIMENT_KEYS and not written.keys() & _SCORED_KEYS:
        raise UserError(f"{path} is an experiment, not a task; give it without --task before it")
    if keys := sorted(written.keys() & _EXPERIMENT_KEYS):
        raise UserError(f"{path}: {keys[0]} is an option of the run; give it as --{keys[0]}")
    try:
        return TaskFile.checked(written, {"blueprint": path.parent})
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def refuse_task_file(path: Path, written: Mapping[str, Any]) -> None:
    """For a file that was given as an experiment."""
    if written.keys() & (_SCORED_KEYS | {"goal", "score"}):
        raise UserError(f"{path} is a task file, not an experiment; give it as --task {path}")
