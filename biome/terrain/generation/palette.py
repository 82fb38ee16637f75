"""Every block state of generated terrain. A block's number is its index in `STATES`."""

# Kernels hold these numbers as constants.
_FIXED = "air water lava ice snow stone deepslate bedrock terracotta gravel"
AIR, WATER, LAVA, ICE, SNOW, STONE, DEEPSLATE, BEDROCK, TERRACOTTA, GRAVEL = range(10)

_WOODS = "oak birch spruce jungle acacia dark_oak mangrove cherry"
_ORES = "coal copper iron gold redstone lapis diamond emerald"
_BANDS = "white orange yellow brown red light_gray"
_OTHERS = """
    grass_block dirt coarse_dirt podzol mycelium mud sand red_sand sandstone clay calcite
    snow_block powder_snow packed_ice mossy_cobblestone granite diorite andesite tuff
    grass fern dead_bush dandelion poppy lily_pad sugar_cane sweet_berry_bush[age=3] cactus melon
    bamboo[age=1] mangrove_roots mushroom_stem red_mushroom_block brown_mushroom_block
    vine[north=true] vine[south=true] vine[west=true] vine[east=true]
"""

STATES = (
    *_FIXED.split(),
    *_OTHERS.split(),
    *(f"{wood}_{part}" for wood in _WOODS.split() for part in ("log", "leaves")),
    *(f"{rock}{ore}_ore" for ore in _ORES.split() for rock in ("", "deepslate_")),
    *(f"{colour}_terracotta" for colour in _BANDS.split()),
)
NUMBERS = {state: number for number, state in enumerate(STATES)}
