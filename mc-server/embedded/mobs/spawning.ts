// Mobs that come by themselves: monsters in the dark, and animals on lit grass.
import { CUBE, HARMFUL, LEAVES, LIQUID } from '../../../bridge/game/blocks.ts'
import { bodyOf } from '../entities/entity.ts'
import type { Point } from '../net/packets.ts'
import { blockOf } from '../terrain/registry.ts'
import { beside, DOWN } from '../world/faces.ts'
import { along, blockAround, distance, gaze } from '../world/ray.ts'
import type { World } from '../world/world.ts'
import { Mob } from './mob.ts'
import { SPECIES } from './species.ts'

const NEAREST_BLOCKS = 24
const FARTHEST_BLOCKS = 48
const HEIGHT_RANGE_BLOCKS = 16
const VANISHING_BLOCKS = 128
const SWEEP_TICKS = 20
const NAMES = Object.keys(SPECIES)

interface Group {
  types: string[]
  periodTicks: number
  /** For each player. */
  cap: number
  suits(world: World, place: Point): boolean
}

const GROUPS: Group[] = [
  {
    types: NAMES.filter((name) => SPECIES[name].hunts),
    periodTicks: 20,
    cap: 12,
    suits: ({ difficulty, light, sky, random }, { x, y, z }) =>
      difficulty !== 'peaceful' &&
      light.sky(x, y, z) - sky.dimming <= random.integer(0, 7) &&
      light.block(x, y, z) === 0,
  },
  {
    types: NAMES.filter((name) => !SPECIES[name].hunts),
    periodTicks: 400,
    cap: 10,
    suits: (world, place) =>
      blockOf(world.stateAt(beside(place, DOWN))).name === 'grass_block' &&
      world.light.level(place.x, place.y, place.z) > 8,
  },
]

/** Call each tick. */
export function spawnMobs(world: World): void {
  if (world.ticks % SWEEP_TICKS !== 0 || !world.rules.doMobSpawning) return
  const players = world.players.filter(({ avatar }) => !avatar.gone)
  const away = (place: Point) => Math.min(...players.map(({ body }) => distance(body, place)))
  for (const mob of world.entities.all) {
    const lapses = mob instanceof Mob && mob.wild && mob.species.hunts
    if (lapses && away(mob.body) > VANISHING_BLOCKS) mob.gone = true
  }
  for (const { types, periodTicks, cap, suits } of GROUPS) {
    if (world.ticks % periodTicks !== 0) continue
    const count = world.entities.active.filter(({ type }) => types.includes(type.name)).length
    for (const { body } of count < cap * players.length ? players : []) {
      const type = world.random.pick(types)
      if (world.spawnable && !world.spawnable.includes(type)) continue
      const spot = findFloor(world, body, type)
      if (!spot || away(spot) < NEAREST_BLOCKS || !suits(world, blockAround(spot))) continue
      world.entities.add(new Mob(world, type, spot)).wild = true
    }
  }
}

/** Room to stand, at or below a random point in a ring around the player. */
function findFloor(world: World, around: Point, type: string): Point | undefined {
  const { random, physics } = world
  const direction = gaze({ yaw: random.uniform(0, 360), pitch: 0 })
  const place = blockAround(
    along(around, direction, random.uniform(NEAREST_BLOCKS, FARTHEST_BLOCKS)),
  )
  const lowest = place.y - HEIGHT_RANGE_BLOCKS
  place.y += random.integer(-HEIGHT_RANGE_BLOCKS, HEIGHT_RANGE_BLOCKS)
  for (; place.y >= lowest; place.y--) {
    const floor = world.flagsAt(beside(place, DOWN))
    if ((floor & (CUBE | LEAVES | HARMFUL)) !== CUBE || world.flagsAt(place) & CUBE) continue
    const body = bodyOf(type, { x: place.x + 0.5, y: place.y, z: place.z + 0.5 })
    const safe = !(physics.within(body, 0, 0, 0, 0) & (LIQUID | HARMFUL))
    if (safe && physics.collider.fits(body)) return body
  }
  return undefined
}
