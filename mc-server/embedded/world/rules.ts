// A world's game rules. The console takes all of the game's, though not all have an effect.
import { registry } from '../terrain/registry.ts'

export type Difficulty = (typeof DIFFICULTIES)[number]
export const DIFFICULTIES = ['peaceful', 'easy', 'normal', 'hard'] as const

export type Rules = Record<string, boolean | number>

const NOT_TRUE_BY_DEFAULT = {
  commandModificationBlockLimit: 32768,
  disableElytraMovementCheck: false,
  disableRaids: false,
  doImmediateRespawn: false,
  doLimitedCrafting: false,
  keepInventory: false,
  lavaSourceConversion: false,
  maxCommandChainLength: 65536,
  maxEntityCramming: 24,
  playersSleepingPercentage: 100,
  randomTickSpeed: 3,
  reducedDebugInfo: false,
  snowAccumulationHeight: 1,
  spawnRadius: 10,
  tntExplosionDropDecay: false,
  universalAnger: false,
}

const NAMES = Object.keys(registry.language).flatMap(
  (key) => /^gamerule\.(\w+)$/.exec(key)?.[1] ?? [],
)

export function defaultRules(): Rules {
  return { ...Object.fromEntries(NAMES.map((name) => [name, true])), ...NOT_TRUE_BY_DEFAULT }
}
