"""The options of `tell` and `bots spawn`: a world, a model, and who may give orders in chat."""

import re
from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from orchestrator.base.errors import UserError
from orchestrator.bots.do_options import MAX_BOTS, DoOptions
from orchestrator.inputs.address import parse_names
from orchestrator.inputs.model_options import AgentOptions

MAX_ORDER_CHARACTERS = 2_000
MODEL_CHOICE = "llm_url", "llm_provider", "llm_model"


class TellOptions(AgentOptions, DoOptions):
    players: tuple[str, ...] = Field(
        (), description="players whom kept bots obey in the game's chat; by default nobody"
    )
    seats: int = Field(8, ge=1, le=MAX_BOTS, description="kept bots that their world has room for")

    @property
    def guests(self) -> tuple[str, ...]:
        return self.players

    @field_validator("players", mode="before")
    @classmethod
    def _check_players(cls, given: object) -> list[str]:
        return parse_names(given)

    @model_validator(mode="after")
    def _check_chat(self) -> Self:
        if self.players and self.lockstep:
            raise ValueError("--players needs --realtime, since a person cannot play in lockstep")
        bots = {name.lower() for name in self.names}
        for name in self.players:
            if name.lower() in bots or re.fullmatch(r"bot\d+(_\d+)?", name, re.I):
                raise ValueError(f"--players: {name} is a bot's name, and bots obey no bot")
        return self


def overridden(options: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A caller who names a model's server inherits neither another's key nor its model."""
    hidden = MODEL_CHOICE if given.keys() & {"llm_url", "llm_provider"} else ()
    return {name: value for name, value in options.items() if name not in hidden} | dict(given)


def with_default_model(given: Mapping[str, Any], model: Mapping[str, Any]) -> TellOptions:
    return TellOptions.checked(overridden(model, given))


def checked_words(given: object) -> str:
    if not isinstance(given, str) or not given.strip():
        raise UserError('give the order in words, such as "get some wood"')
    if len(given) > MAX_ORDER_CHARACTERS:
        raise UserError(f"an order may have at most {MAX_ORDER_CHARACTERS:,} characters")
    return given.strip().encode(errors="replace").decode()


def checked_name(given: object) -> str:
    if not isinstance(given, str) or not re.fullmatch(r"\w{1,16}", given.strip()):
        raise UserError(f"a bot's name is 1 to 16 letters, digits or _, not {repr(given)[:40]}")
    return given.strip()
