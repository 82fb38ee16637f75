// What a furnace makes and burns, by item name. minecraft-data has neither.

export const SMELTING_TICKS = 200

const WOOD = '(oak|spruce|birch|jungle|acacia|cherry|dark_oak|mangrove|bamboo|bamboo_mosaic)'
const TIMBER = `(stripped_)?${WOOD}_(log|wood)`
const whole = <Value>([pattern, value]: [string, Value]) =>
  [new RegExp(`^(?:${pattern})$`), value] as const

const PRODUCTS = Object.entries({
  '(?:raw_|deepslate_|nether_)?(iron|gold|copper)(?:_ore)?': '$1_ingot',
  '(?:deepslate_)?(coal|diamond|emerald|redstone)_ore': '$1',
  '(deepslate_)?lapis_ore': 'lapis_lazuli',
  nether_quartz_ore: 'quartz',
  ancient_debris: 'netherite_scrap',
  '(beef|porkchop|chicken|mutton|rabbit|cod|salmon)': 'cooked_$1',
  potato: 'baked_potato',
  kelp: 'dried_kelp',
  [TIMBER]: 'charcoal',
  '(red_)?sand': 'glass',
  cobblestone: 'stone',
  cobbled_deepslate: 'deepslate',
  '(stone|sandstone|red_sandstone|basalt)': 'smooth_$1',
  quartz_block: 'smooth_quartz',
  '((?:stone|nether|deepslate|polished_blackstone)_bricks|deepslate_tiles)': 'cracked_$1',
  clay_ball: 'brick',
  clay: 'terracotta',
  '((?:light_)?[a-z]+)_terracotta': '$1_glazed_terracotta',
  netherrack: 'nether_brick',
  cactus: 'green_dye',
  sea_pickle: 'lime_dye',
  wet_sponge: 'sponge',
  chorus_fruit: 'popped_chorus_fruit',
  'iron_(pickaxe|axe|shovel|hoe|sword|helmet|chestplate|leggings|boots)': 'iron_nugget',
  'golden_(pickaxe|axe|shovel|hoe|sword|helmet|chestplate|leggings|boots)': 'gold_nugget',
}).map(whole)

const BURNING_TICKS = Object.entries({
  lava_bucket: 20_000,
  coal_block: 16_000,
  dried_kelp_block: 4001,
  blaze_rod: 2400,
  'coal|charcoal': 1600,
  [`${WOOD}(_chest)?_(boat|raft)`]: 1200,
  [`${TIMBER}|${WOOD}_(planks|stairs|fence|fence_gate|trapdoor|pressure_plate)`]: 300,
  'crafting_table|chest|barrel|bookshelf|ladder|bow|fishing_rod|mangrove_roots': 300,
  [`wooden_.*|${WOOD}_(door|sign)`]: 200,
  [`${WOOD}_slab`]: 150,
  [`stick|bowl|dead_bush|.*_(wool|sapling)|${WOOD}_button`]: 100,
  '(?!moss).*_carpet': 67,
  'bamboo|scaffolding': 50,
}).map(whole)

export function smeltingProduct(item: string): string | undefined {
  const row = PRODUCTS.find(([pattern]) => pattern.test(item))
  return row && item.replace(...row)
}

/** 0 for what does not burn. */
export function fuelTicks(item: string): number {
  return BURNING_TICKS.find(([pattern]) => pattern.test(item))?.[1] ?? 0
}
