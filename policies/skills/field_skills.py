"""The `fill`, `pour`, `farm` and `shear` skills."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from policies.skills import buckets, farming
from policies.skills.context import SkillContext, SkillError
from policies.skills.game_data import known_name, normalise_name
from policies.skills.habitats import Target
from policies.skills.item_skills import Gained, gained_since
from policies.skills.primitives import Cell, Go, Record, format_cell
from policies.skills.production_methods import CROPS, HOES
from policies.skills.skill import Height, Horizontal, Quantity, Skill
from policies.skills.supply import Supplier, obtain
from policies.skills.walking import centre, walk_far

_NEAR_BLOCKS = 24
_MAX_PLOTS = 36
_SHEEP = Target(mobs=("sheep",))


def _without_bucket(given: object) -> object:
    return normalise_name(given).removesuffix("_bucket") if isinstance(given, str) else given


class Fill(Skill):
    """Fill buckets with water, lava or milk, making the buckets if need be."""

    action = "fill"
    fluid: Annotated[Literal["water", "lava", "milk"], BeforeValidator(_without_bucket)] = "water"
    quantity: Annotated[Quantity, Field(le=32)] = 1

    def usual_deadline_s(self) -> float:
        return 1_800 + 120 * self.quantity

    async def run(self, ctx: SkillContext) -> Gained:
        item, before = f"{self.fluid}_bucket", ctx.bot.state.inventory
        await obtain(ctx, item, ctx.count(item) + self.quantity)
        return gained_since(ctx, before, [item])


class Poured(Record):
    fluid: str
    cell: Cell


class Pour(Skill):
    """Pour water or lava at a position beside a solid block, filling a bucket first if need be."""

    action = "pour"
    fluid: Annotated[Literal["water", "lava"], BeforeValidator(_without_bucket)] = "water"
    x: Horizontal
    y: Height
    z: Horizontal

    def usual_deadline_s(self) -> float:
        return 1_800

    async def run(self, ctx: SkillContext) -> Poured:
        cell = self.x, self.y, self.z
        [there] = await ctx.bot.blocks([cell])
        if there and ctx.bot.lore.blocks[there].solid:
            raise SkillError(f"{there} is in the way at {format_cell(cell)}")
        await obtain(ctx, f"{self.fluid}_bucket", 1)
        if ctx.bot.state.distance(centre(cell)) > _NEAR_BLOCKS:
            await walk_far(ctx, Go(x=self.x, y=self.y, z=self.z, within=_NEAR_BLOCKS / 2))
        await buckets.pour(ctx, self.fluid, cell)
        return Poured(fluid=self.fluid, cell=cell)


class Sown(Record):
    crop: str
    plots: list[Cell]


class Farm(Skill):
    """Till a field by water, sow it, and reap so many. Without harvest, only sow so many plots."""

    action = "farm"
    crop: str = Field("wheat", description=", ".join(CROPS))
    quantity: Quantity = 1
    harvest: bool = True

    @field_validator("crop")
    @classmethod
    def _check_crop(cls, given: str) -> str:
        seeds = {crop.seed: name for name, crop in CROPS.items()}
        name = known_name(given, {**CROPS, **seeds}, "crop")
        return seeds.get(name, name)

    def usual_deadline_s(self) -> float:
        return 3_600 + 120 * self.quantity

    async def run(self, ctx: SkillContext) -> Gained | Sown:
        crop, before, supplier = CROPS[self.crop], ctx.bot.state.inventory, Supplier(ctx)
        if not self.harvest and self.quantity > _MAX_PLOTS:
            raise SkillError(f"a field has at most {_MAX_PLOTS} plots; sow several")
        ctx.reserved_foods.update((self.crop, crop.seed))
        await supplier.produce(crop.seed, 1 if self.harvest else self.quantity)
        if not ctx.count(*HOES):
            await supplier.produce(HOES[0], 1)
        if self.harvest:
            await supplier.farm(crop, self.crop, self.quantity)
            return gained_since(ctx, before, [self.crop])
        field = await supplier.prepare_field(crop, self.quantity)
        plots = await farming.sow(ctx, crop, farming.square_of(field, self.quantity))
        if len(plots) < self.quantity:
            raise SkillError(f"sowed only {len(plots)} of {self.quantity} plots")
        return Sown(crop=self.crop, plots=plots)


class Shear(Skill):
    """Get wool of any colour from living sheep, making shears and finding the sheep if need be."""

    action = "shear"
    quantity: Quantity = 1

    def usual_deadline_s(self) -> float:
        return 1_800 + 60 * self.quantity

    async def run(self, ctx: SkillContext) -> Gained:
        wools = [item for item in ctx.bot.lore.items if item.endswith("_wool")]
        before, wanted = ctx.bot.state.inventory, ctx.count(*wools) + self.quantity
        supplier = Supplier(ctx)
        await supplier.search.check_findable(_SHEEP, "wool")
        while ctx.count(*wools) < wanted:
            await obtain(ctx, "shears", 1)
            if await supplier.hunter.use_on(_SHEEP, "shears", "white_wool"):
                supplier.search.found(_SHEEP)
            else:
                await supplier.search.further(_SHEEP, "wool")
        return gained_since(ctx, before, wools)
