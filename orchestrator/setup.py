"""Where bots play and how they move: the options that every command with a live bot shares."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from orchestrator.options import ANY_CASE, Options, UserPath
from orchestrator.wire.bridge import Mover

BackendName = Literal["embedded", "paper", "external", "sim"]


class Setup(Options):
    backend: Annotated[BackendName, ANY_CASE] = Field("embedded", description="the server")
    mover: Annotated[Mover, ANY_CASE] = Field("runner", description="what steers a bot")
    realtime: bool = Field(False, description="run the embedded server at 20 ticks a second")
    world: UserPath | None = Field(None, description="a Java save to play on; it is not changed")
    view_distance: int = Field(6, ge=3, le=32, description="chunks that a bot is sent")

    @property
    def lockstep(self) -> bool:
        return self.backend == "embedded" and not self.realtime

    @model_validator(mode="after")
    def _check_world(self) -> Self:
        if self.world and self.backend != "embedded":
            raise ValueError(f"--world needs the embedded backend, not {self.backend}")
        return self
