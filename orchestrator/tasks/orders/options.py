"""The options of `orders`, and which order an episode's number stands for."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field, field_validator, model_validator

from orchestrator.inputs.backend_table import capabilities_of
from orchestrator.inputs.options import suggest
from orchestrator.tasks.options import TaskOptions
from orchestrator.tasks.orders.order_list import BUDGET_S, ORDERS


def order_names(given: object) -> list[str]:
    """The orders that were named, each once, or all if none was."""
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given or "")
    names = list(dict.fromkeys(text.lower().replace(",", " ").split() or ORDERS))
    for name in names:
        if name not in ORDERS:
            raise ValueError(f"there is no order {name[:40]!r}; {suggest(name, ORDERS)}")
    return names


class OrdersOptions(TaskOptions):
    orders: str | None = Field(None, description="for --task orders: only these, such as walk,wood")

    @property
    def episode_numbers(self) -> Sequence[int]:
        """An order keeps its numbers, and so its random numbers, whichever others are played."""
        chosen = order_names(self.orders)
        places = (place for place, name in enumerate(ORDERS) if name in chosen)
        return [place * self.bots + repeat for place in places for repeat in range(self.bots)]

    @property
    def one_planner(self) -> bool:
        return True

    def order_of(self, episode: int) -> str:
        return list(ORDERS)[episode // self.bots]

    @model_validator(mode="before")
    @classmethod
    def _add_defaults(cls, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("world") or not capabilities_of(given.get("backend")).extended_console:
            raise ValueError(
                "orders has its own world, on the embedded server; leave --backend and --world out"
            )
        usual = {"policies": "expert", "seeds": "0", "budget_s": BUDGET_S, "view_distance": 3}
        return usual | given

    @field_validator("orders", mode="before")
    @classmethod
    def _check_orders(cls, given: object) -> str | None:
        """Equal choices are written alike, since a report compares them."""
        names = order_names(given)
        return ",".join(sorted(names, key=list(ORDERS).index)) if len(names) < len(ORDERS) else None
