"""The text that describes the bots' states and surroundings to the model."""

from collections.abc import Iterable, Sequence

from policies.llm.sight import SIGHT_BLOCKS, blocks_in_sight
from policies.skills.context import HaltedError
from policies.skills.game_data import format_counts
from policies.skills.protocol import Bot, State

_MAX_KINDS = 20
_MAX_ENTITIES = 12
_FACINGS = ("south", "west", "north", "east")
_HOUR_TICKS = 1_000
_SUNRISE_HOUR = 6


async def describe(team: Sequence[Bot]) -> str:
    """Each bot's state, and what the first one sees."""
    bot, state = team[0], await team[0].observe()
    lines = [_describe_state(state)]
    if len(team) > 1:
        lines = [f"{each.name}: {await _describe_member(each)}" for each in team]
    if bot.store:
        lines.append(f"In store, for building: {format_counts(bot.store)}")
    blocks = [f"{name} x{count} at {_coords(at)}" for name, count, at in await blocks_in_sight(bot)]
    entities = [
        " ".join(filter(None, (each.name, each.player or each.item, f"at {_coords(each.cell)}")))
        + " (out of sight)" * (not each.in_sight)
        for each in await bot.entities(SIGHT_BLOCKS)
    ]
    hour = (state.time_of_day // _HOUR_TICKS + _SUNRISE_HOUR) % 24
    return "\n".join(
        (
            *lines,
            f"Time: {hour}:00, {'night' if state.night else 'day'}",
            f"Blocks in sight within {SIGHT_BLOCKS}, at the nearest: {_joined(blocks, _MAX_KINDS)}",
            f"Entities within {SIGHT_BLOCKS}: {_joined(entities, _MAX_ENTITIES)}",
        )
    )


async def _describe_member(bot: Bot) -> str:
    try:
        return _describe_state(await bot.observe())
    except HaltedError as error:
        return f"lost ({error})"


def _describe_state(state: State) -> str:
    x, y, z = state.cell
    worn = f"; wearing: {', '.join(state.worn)}" if state.worn else ""
    return (
        f"Position: x={x} y={y} z={z}, facing {_FACINGS[round(state.yaw / 90) % 4]}, "
        f"in {state.biome or 'an unknown biome'}. "
        f"Health: {state.health:.0f}/20, food: {state.food}/20\n"
        f"Inventory: {format_counts(state.inventory) or 'empty'}; "
        f"in hand: {state.held or 'nothing'}{worn}"
    )


def _coords(cell: Iterable[int]) -> str:
    return " ".join(map(str, cell))


def _joined(entries: list[str], limit: int) -> str:
    more = [f"{len(entries) - limit} more"] if len(entries) > limit else []
    return "; ".join(entries[:limit] + more) or "none"
