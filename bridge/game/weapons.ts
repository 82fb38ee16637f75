// How hard and how often a player hits with each item. minecraft-data has neither.

export interface Weapon {
  /** In half hearts, at full strength. */
  damage: number
  /** How long full strength takes to return after a swing, or after another item is taken up. */
  cooldownTicks: number
}

const MATERIALS = ['wooden', 'golden', 'stone', 'iron', 'diamond', 'netherite']
/** For each material in turn, or one for all. */
const TOOLS: Record<string, { damage: number[]; hitsPerS: number[] }> = {
  sword: { damage: [4, 4, 5, 6, 7, 8], hitsPerS: [1.6] },
  axe: { damage: [7, 7, 9, 9, 9, 10], hitsPerS: [0.8, 1, 0.8, 0.9, 1, 1] },
  pickaxe: { damage: [2, 2, 3, 4, 5, 6], hitsPerS: [1.2] },
  shovel: { damage: [2.5, 2.5, 3.5, 4.5, 5.5, 6.5], hitsPerS: [1] },
  hoe: { damage: [1], hitsPerS: [1, 1, 2, 3, 4, 4] },
}
const FIST: Weapon = { damage: 1, cooldownTicks: 5 }

/** By the item's name; with none, the bare hand. */
export function weaponOf(item = ''): Weapon {
  if (item === 'trident') return { damage: 9, cooldownTicks: 20 / 1.1 }
  const [material, kind] = item.split('_')
  const tier = MATERIALS.indexOf(material)
  if (tier < 0 || !TOOLS[kind]) return FIST
  const { damage, hitsPerS } = TOOLS[kind]
  return { damage: damage[tier] ?? damage[0], cooldownTicks: 20 / (hitsPerS[tier] ?? hitsPerS[0]) }
}
