"""The context in which skills run: its bot breaks off an action to look after itself."""

from collections import Counter
from dataclasses import dataclass, field

from policies.skills.buckets import douse
from policies.skills.context import ACTION_TICKS, HEALING_FOOD, SkillContext
from policies.skills.eating import eat, has_food, hunt_for_food, is_starving
from policies.skills.hiding import wall_in
from policies.skills.primitives import (
    NO_EDITS,
    Approach,
    Cast,
    Cell,
    Chase,
    Dig,
    Equip,
    Escape,
    Fight,
    Go,
    Guardable,
    Guarded,
    Hazard,
    Primitive,
    ShootArrow,
    Travel,
    Wait,
)
from policies.skills.protocol import ActionResult, Entity, State
from policies.skills.walking import MIN_LIGHT
from policies.skills.workstations import return_to_furnace

_THREAT_BLOCKS = 16
_FIGHT_TICKS = 200
_ESCAPE_TICKS = 300
_RETURN_TICKS = 200
_LEFT_ALONE_TICKS = 100
_HUNT_PAUSE_TICKS = 600
_LONG_WAIT_TICKS = 100
_CLOSE_BLOCKS = 3.2
_SHOOTERS = ("skeleton", "stray", "pillager", "witch")
_MAX_ROUNDS = 8
_LURKING_BLOCKS = 10
_LYING_LOW_TICKS = 1_200
_GAME_BLOCKS = 24
_MAX_HIDINGS = 2
_MAX_HURT_HIDINGS = 6
_RETREAT_HEALTH = 12
_RESTED_HEALTH = 18
_REST_TICKS = 80
_MAX_FOES = {"armed": 3, "unarmed": 1}
_WEAPONS = ("_sword", "_axe", "_pickaxe")
_Walk = Go | Approach | Travel | Chase


@dataclass
class CaringContext(SkillContext):
    _left_until: dict[int | Hazard, int] = field(default_factory=dict)
    """The monsters and hazards that the bot could do nothing about, and when it tries again."""
    _min_health: float = _RETREAT_HEALTH
    """Below this health the bot retreats. A bot that could not heal fights on with less."""
    _hidings: Counter[int] = field(default_factory=Counter)
    """How often it has hidden from each monster."""
    _next_hunt_tick: int = 0
    _started: bool = False
    _on_errand: bool = False

    async def attempt(self, action: Primitive, limit_ticks: int = ACTION_TICKS) -> ActionResult:
        if not isinstance(action, Guardable):
            return await self.act(action, limit_ticks)
        if isinstance(action, _Walk) and not self._on_errand:
            await self._run_errands()
        dug: list[Cell] = []
        placed: list[Cell] = []
        while True:
            if isinstance(action, _Walk) or (
                isinstance(action, Wait) and action.ticks >= _LONG_WAIT_TICKS
            ):
                await self._recover()
            start = self.bot.state
            acted = await self.act(self._guarded(action), limit_ticks)
            dug, placed = dug + acted.dug, placed + acted.placed
            if acted.outcome != "failed" or not await self._meet_danger(action):
                if acted.reason not in _INTERRUPTIONS:
                    return acted.model_copy(update={"dug": dug, "placed": placed})
                # The danger has passed by itself, as when a monster steps out of sight.
                await self.act(Wait(ticks=1))
            # A change of hands between two fights would start the weapon's cooldown again.
            for _ in range(_MAX_ROUNDS):
                if not await self._meet_danger(action):
                    break
            limit_ticks -= max(1, acted.state.tick - start.tick)
            if isinstance(action, Wait):
                action = Wait(ticks=max(1, action.ticks - (self.bot.state.tick - start.tick)))
            await self._resume(start, action)
            if limit_ticks <= 0:
                late = {"outcome": "late", "reason": "it took too long", "state": self.bot.state}
                return acted.model_copy(update={"dug": dug, "placed": placed, **late})

    async def _run_errands(self) -> None:
        """Go back to a furnace that an earlier skill left, and hunt if there is no food."""
        self._on_errand = True
        try:
            if not self._started:
                self._started = True
                await return_to_furnace(self)
            due = self.hungry and not has_food(self) and self.bot.state.tick >= self._next_hunt_tick
            starving = is_starving(self)
            if due and (starving or not (self.bot.state.night or await self._threats())):
                await (
                    hunt_for_food(self) if starving else hunt_for_food(self, radius=_GAME_BLOCKS)
                )
                self._next_hunt_tick = self.bot.state.tick + _HUNT_PAUSE_TICKS
        finally:
            self._on_errand = False

    async def _recover(self) -> None:
        """Eat when no monster is a threat, and heal before going on among monsters."""
        if self.hungry and not self.bot.state.hazard and not await self._threats():
            await eat(self)
        state = self.bot.state
        if state.health < _RETREAT_HEALTH and state.food >= HEALING_FOOD and not state.hazard:
            monsters = await self.bot.entities(_THREAT_BLOCKS)
            if any(each.hostile for each in monsters):
                await self._rest()

    def _guarded(self, action: Guardable) -> Guarded:
        state = self.bot.state
        self._left_until = {it: end for it, end in self._left_until.items() if end > state.tick}
        self._min_health = max(self._min_health, min(state.health, _RETREAT_HEALTH))
        ignored = [it for it in self._left_until if isinstance(it, int)]
        return Guarded(
            action=action,
            ignored=ignored,
            tolerated=[it for it in self._left_until if isinstance(it, str)],
            min_health=self._min_health if ignored or isinstance(action, Fight) else 0,
        )

    async def _meet_danger(self, action: Primitive) -> bool:
        """Deal with what stopped an action. False if there is no danger now."""
        state = self.bot.state
        if state.hazard and state.hazard not in self._left_until:
            self.report(f"escapes from {state.hazard}")
            if state.hazard == "burning" and state.on_ground and self.count("water_bucket"):
                await douse(self)
                if not self.bot.state.hazard:
                    return True
            if (await self.act(Escape(danger=state.hazard), _ESCAPE_TICKS)).outcome != "done":
                self._left_until[state.hazard] = self.bot.state.tick + _LEFT_ALONE_TICKS
            return True
        threats = await self._threats()
        close = [it for it in threats if state.distance((it.x, it.y, it.z)) <= _CLOSE_BLOCKS]
        foes = [it for it in threats if it in close or it.id not in self._left_until]
        hurt = state.health < self._min_health
        if not hurt and all(it.id in _foes_of(action) for it in foes):
            return False
        if hurt:
            self._min_health = state.health
        # A bot that turns away from a monster within reach only takes more blows.
        cornered = any(it.name not in _SHOOTERS for it in close)
        if not foes or (not cornered and await self._avoid(foes, action, hurt)):
            return True
        await self._fight(foes)
        return True

    async def _avoid(self, foes: list[Entity], action: Primitive, hurt: bool) -> bool:
        """Hide or run, if a fight would cost too much. Says whether the bot is safe."""
        state = self.bot.state
        armed = any(item.endswith(_WEAPONS) for item in state.inventory)
        outnumbered = len(foes) > _MAX_FOES["armed" if armed else "unarmed"]
        miner = any(item.endswith("_pickaxe") for item in state.inventory)
        tunnelling = miner and state.light < MIN_LIGHT and not isinstance(action, Fight)
        costly = len(foes) > 1 or foes[0].name in _SHOOTERS or state.health < _RESTED_HEALTH
        # In rock there is a way round, unless the same monster keeps turning up.
        shunned = tunnelling and costly and self._hidings[foes[0].id] < _MAX_HIDINGS
        if hurt or shunned or state.health < _RETREAT_HEALTH:
            self._hidings[foes[0].id] += 1
            if self._hidings[foes[0].id] <= _MAX_HURT_HIDINGS and await wall_in(self):
                self.report(f"hides from a {foes[0].name}, with {state.health:.0f} health")
                await self._rest()
                await self._lie_low(in_the_open=state.light >= MIN_LIGHT)
                return True
        if (hurt or outnumbered) and not isinstance(action, Fight) and state.light >= MIN_LIGHT:
            self.report(f"flees from a {foes[0].name}")
            return (await self.act(Escape(danger="monsters"), _ESCAPE_TICKS)).outcome == "done"
        return False

    async def _threats(self) -> list[Entity]:
        return [each for each in await self.bot.entities(_THREAT_BLOCKS) if each.threat]

    async def _fight(self, foes: list[Entity]) -> None:
        """Fight until one of them is dead, or another danger comes."""
        first, *others = (foe.id for foe in foes)
        self.report(f"fights a {foes[0].name}, with {self.bot.state.health:.0f} health")
        fight = self._guarded(
            Fight(entity=first, others=others, defending=True, permissions=NO_EDITS)
        )
        acted = await self.act(fight, _FIGHT_TICKS)
        if acted.outcome != "done" and acted.reason not in _INTERRUPTIONS:
            self._left_until[first] = self.bot.state.tick + _LEFT_ALONE_TICKS

    async def _rest(self) -> None:
        """Heal for as long as the food allows."""
        while self.bot.state.health < _RESTED_HEALTH and not await self._threats():
            await eat(self)
            if self.bot.state.food < HEALING_FOOD:
                return
            before = self.bot.state.health
            rest = Guarded(action=Wait(ticks=_REST_TICKS + 2))
            if (await self.act(rest)).outcome != "done" or self.bot.state.health <= before:
                return

    async def _lie_low(self, *, in_the_open: bool) -> None:
        """A bot that could not heal stays hidden while monsters are near, or until morning."""
        end = self.bot.state.tick + _LYING_LOW_TICKS
        while (state := self.bot.state).health < _RETREAT_HEALTH:
            if in_the_open and state.night and state.days_pass:
                end = state.tick + _LYING_LOW_TICKS
            elif state.tick >= end or not any(
                it.hostile for it in await self.bot.entities(_LURKING_BLOCKS)
            ):
                return
            if (await self.act(Guarded(action=Wait(ticks=_REST_TICKS)))).outcome != "done":
                return

    async def _resume(self, start: State, action: Primitive) -> None:
        """Go back to where the action needs the bot, with what it had in hand."""
        x, y, z = start.cell
        strayed = self.bot.state.cell != start.cell and not start.in_water
        if strayed and isinstance(action, Dig | Cast | Wait) and not start.hazard:
            await self.act(self._guarded(Go(x=x, y=y, z=z)), _RETURN_TICKS)
        if isinstance(action, Fight):  # It takes its own weapon.
            return
        if start.held and start.held != self.bot.state.held and self.count(start.held):
            await self.act(Equip(item=start.held))


_INTERRUPTIONS = ("the bot is in danger", "the bot is badly hurt", "a monster is near")
"""The reasons with which `Guarded` breaks an action off."""


def _foes_of(action: Primitive) -> list[int]:
    if isinstance(action, ShootArrow):
        return [action.entity]
    return [action.entity, *action.others] if isinstance(action, Fight) else []
