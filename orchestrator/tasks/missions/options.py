"""The options of a mission's run. They hold the XML itself, so `run.json` keeps it."""

import hashlib
import math
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import ValidationInfo, model_validator

from orchestrator.base.errors import UserError
from orchestrator.base.folders import expanded
from orchestrator.inputs.user_files import read_text
from orchestrator.tasks.missions.reading.errors import MissionException
from orchestrator.tasks.missions.reading.xml_reader import MAX_XML_BYTES, Document, XmlNode
from orchestrator.tasks.options import TaskOptions
from policies.settings import TICKS_PER_S

VIEW_CHUNKS = 4
_TICK_MS = 1_000 / TICKS_PER_S
_UNTIMED_BUDGET_S, _MIN_BUDGET_S, _MAX_BUDGET_S = 600.0, 0.05, 86_400.0


class Outline(NamedTuple):
    """What a run needs to know of a mission before it reads the whole."""

    digest: str
    team: int
    budget_s: float
    summary: str
    flat: bool
    has_seed: bool
    picture: tuple[int, int] | None
    """The width and the height of the first agent's video."""


class MissionTaskOptions(TaskOptions):
    definition: str

    @property
    def outline(self) -> Outline:
        return _outline_of(self.definition)

    @property
    def team(self) -> int:
        return self.outline.team

    def changed_options(self) -> dict[str, Any]:
        own = {"task": self.task, "budget_s": self.outline.budget_s, "view_distance": VIEW_CHUNKS}
        changed = super().changed_options() | {name: getattr(self, name) for name in own}
        return {name: it for name, it in changed.items() if name not in own or it != own[name]}

    @model_validator(mode="before")
    @classmethod
    def _read_definition(cls, given: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        file, xml = str(given["task"]).strip(), given.get("definition")
        if not file.isprintable():
            raise UserError(f"task: give a name or a path, not {file[:60]!r}")
        if xml is None:
            xml = read_text(
                (info.context or {}).get("task", Path.cwd()) / expanded(file), MAX_XML_BYTES
            )
        try:
            budget_s = _outline_of(str(xml)).budget_s
        except (MissionException, ValueError) as error:
            raise UserError(f"{file}: {error}") from None
        defaults = {"policies": "expert", "budget_s": budget_s, "view_distance": VIEW_CHUNKS}
        return defaults | given | {"definition": xml}

    @model_validator(mode="after")
    def _check_clock(self) -> Self:
        if not self.lockstep or self.viewer:
            raise ValueError("a mission is scored only in lockstep, on the embedded server")
        if self.record and self.team > 1:
            raise ValueError("--record takes a mission with one agent")
        return self


def is_mission_file(task: str) -> bool:
    return task.lower().endswith(".xml")


@lru_cache(8)
def _outline_of(xml: str) -> Outline:
    document = Document(xml)
    mission, handlers = document.mission, "ServerSection/ServerHandlers"

    def nodes(path: str) -> list[XmlNode]:
        return [XmlNode(element, document, []) for element in mission.findall(path)]

    def limits_s(path: str) -> list[float]:
        return [
            math.ceil(it.number("timeLimitMs", low=0) / _TICK_MS) / TICKS_PER_S
            for it in nodes(path)
        ]

    team, limits = len(document.agent_names), limits_s(f"{handlers}/ServerQuitFromTimeUp")
    if len(own := limits_s("AgentSection/AgentHandlers/AgentQuitFromTimeUp")) >= team > 0:
        limits.append(max(own))
    videos = nodes("AgentSection[1]/AgentHandlers/VideoProducer")
    return Outline(
        hashlib.sha256(xml.encode()).hexdigest()[:8],
        max(team, 1),
        min(max(min(limits, default=_UNTIMED_BUDGET_S), _MIN_BUDGET_S), _MAX_BUDGET_S),
        mission.findtext("About/Summary", "").strip(),
        bool(nodes(f"{handlers}/FlatWorldGenerator")),
        any(node.text("seed", "") for node in nodes(f"{handlers}/DefaultWorldGenerator")),
        next(((it.child("Width").whole(), it.child("Height").whole()) for it in videos), None),
    )
