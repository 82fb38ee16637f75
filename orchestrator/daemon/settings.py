"""The options of `biomefleet serve`."""

from pathlib import Path

from pydantic import Field

from orchestrator.inputs.model_options import AgentOptions
from orchestrator.inputs.options import UserPath


class DaemonSettings(AgentOptions):
    """The model is for the bots that it keeps, where `tell` names none."""

    port: int = Field(
        0, ge=0, le=65_535, description="0 takes the last start's port, or any free one"
    )
    host: str = Field("127.0.0.1", min_length=1, description="the address to listen on")
    allow_host: str | None = Field(
        None, description="other names, with commas, by which clients may call this machine"
    )
    runs: UserPath = Field(Path("runs"), description="the folder for runs")
    max_queued: int = Field(100, ge=1, le=10_000, description="unfinished runs that it accepts")
    drain_s: float = Field(
        20, ge=0, le=86_400, description="time for episodes under way to end, after SIGTERM"
    )
