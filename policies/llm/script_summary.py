"""What a running script has done so far, in a few lines for its judge."""

from collections import Counter, deque
from collections.abc import Sequence

from policies.protocol import TICKS_PER_S
from policies.skills.game_data import format_counts
from policies.skills.primitives import Cell, format_cell
from policies.skills.protocol import ActionResult, State

_KEPT_LINES = 5
_LINE_CHARACTERS = 200


class ScriptSummary:
    def __init__(self, start: State) -> None:
        self.progress_tick = start.tick
        """When it last changed a block, came to a new place, or gained or lost something."""
        self._start = self._last = start
        self._calls: Counter[str] = Counter()
        self._faults: deque[str] = deque(maxlen=_KEPT_LINES)
        self._notes: deque[str] = deque(maxlen=_KEPT_LINES)
        self._dug: dict[Cell, None] = {}
        self._placed: dict[Cell, None] = {}
        self._visited = {start.cell}

    def add_call(self, name: str, fault: str | None) -> None:
        self._calls[f"{name} that failed" if fault else name] += 1
        if fault and (line := fault[:_LINE_CHARACTERS]) not in self._faults:
            self._faults.append(line)

    def add_note(self, text: str) -> None:
        self._notes.append(text[:_LINE_CHARACTERS])

    def add_action(self, acted: ActionResult) -> None:
        """To dig, fill or visit the same cell again is no progress."""
        before, state = self._extent(), acted.state
        self._dug |= dict.fromkeys(acted.dug)
        self._placed |= dict.fromkeys(acted.placed)
        self._visited.add(state.cell)
        edited = bool(acted.dug or acted.placed)
        gained = (state.inventory, state.kills) != (self._last.inventory, self._last.kills)
        if self._extent() != before or (gained and not edited):
            self.progress_tick = state.tick
        self._last = state

    def __str__(self) -> str:
        start, now = self._start, self._last
        had, has = Counter(start.inventory), Counter(now.inventory)
        facts = {
            "Time": f"{(now.tick - start.tick) // TICKS_PER_S} s",
            "Went": f"from {format_cell(start.cell)} to {format_cell(now.cell)}",
            "Calls": format_counts(self._calls) or "none",
            "Dug": _describe_cells(list(self._dug)),
            "Placed": _describe_cells(list(self._placed)),
            "Gained": format_counts(has - had),
            "Used or lost": format_counts(had - has),
            "Killed": format_counts(Counter(now.kills) - Counter(start.kills)),
            "Health": f"{start.health:.0f} to {now.health:.0f}" * (now.health < start.health),
            "Latest errors": "; ".join(self._faults),
            "Latest notes": "; ".join(self._notes),
        }
        return "\n".join(f"{name}: {fact}" for name, fact in facts.items() if fact)

    def _extent(self) -> tuple[int, int, int]:
        return len(self._dug), len(self._placed), len(self._visited)


def _describe_cells(cells: Sequence[Cell]) -> str:
    if not cells:
        return "nothing"
    spans = zip("xyz", zip(*cells, strict=True), strict=True)
    return f"{len(cells)} blocks, in " + ", ".join(f"{a} {min(n)} to {max(n)}" for a, n in spans)
