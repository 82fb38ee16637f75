"""Trained weights, as plain JSON that names its format and its feature set."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

FORMAT = 1
SHIPPED_FOLDER = Path(__file__).parent / "learning" / "shipped"
MAX_WEIGHT = 1e9
SHAPES = {
    "qlearn": {"wedges19": (8, 19), "wedges27": (8, 27)},
    "scout": {"options24": (1, 24)},
}
"""The rows and columns of each learner's weights, by feature set. A feature whose meaning changes
makes a new set."""

ORIGIN = {"source", "mode", "hop_blocks"}
"""The fields that say where weights came from. They are filled in when a file is read."""

_UNRECORDED_HOP_BLOCKS = 50
"""A format 1 record of a training leaves out this hop length."""
_REMEDY = "make new ones with `biomefleet train`"


class Weights(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    format: int = FORMAT
    policy: str
    features: str
    values: tuple[tuple[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)], ...], ...]
    source: str = ""
    """The name of the file that they were read from."""
    mode: str | None = None
    hop_blocks: float | None = None
    """This and `mode` are what they were trained with, if their file has a record of that."""

    @property
    def digest(self) -> str:
        """Equal only for weights that play alike."""
        content = self.model_dump_json(exclude=ORIGIN)
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        if self.format != FORMAT:
            raise ValueError(f"they have format {self.format}, not {FORMAT}; {_REMEDY}")
        if self.policy not in SHAPES:
            raise ValueError(f"they are for {self.policy[:40]!r}, not {' or '.join(SHAPES)}")
        known = SHAPES[self.policy]
        if self.features not in known:
            raise ValueError(
                f"they have the feature set {self.features[:40]!r}, "
                f"and {self.policy} uses {' or '.join(known)}; {_REMEDY}"
            )
        rows, columns = known[self.features]
        if [len(row) for row in self.values] != [columns] * rows:
            raise ValueError(f"{self.features} needs {rows} rows of {columns} values; {_REMEDY}")
        return self


def parse_weights(text: str, source: str) -> Weights:
    """Raises ValueError with one line that says what is wrong."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not JSON ({error}); {_REMEDY}") from error
    if not (isinstance(fields, dict) and "format" in fields):
        raise ValueError(f"it holds no weights; {_REMEDY}")
    if isinstance(fields["format"], int) and fields["format"] > FORMAT:
        raise ValueError(f"they have format {fields['format']}; upgrade biomefleet to read them")
    origin: dict[str, object] = {"source": source}
    if isinstance(training := fields.get("training"), dict):
        origin["mode"] = training.get("mode")
        origin["hop_blocks"] = training.get("hop_blocks", _UNRECORDED_HOP_BLOCKS)
    try:
        return Weights.model_validate(fields | origin)
    except ValidationError as error:
        problem = error.errors()[0]
        if not problem["loc"]:
            raise ValueError(problem["msg"].removeprefix("Value error, ")) from error
        where = ".".join(map(str, problem["loc"]))
        raise ValueError(f"{where}: {problem['msg'].lower()}; {_REMEDY}") from error


@cache
def shipped(policy: str, mode: str) -> Weights:
    name = f"{policy}-{mode}.json"
    return parse_weights((SHIPPED_FOLDER / name).read_text(), f"shipped/{name}")
