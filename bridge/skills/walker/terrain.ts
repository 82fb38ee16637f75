// Classifies cells for the walker as room, floor or something to dig, with the cost in ticks.
import type { Item } from 'prismarine-item'
import type { Body } from '../../body/body.ts'
import { blockClass } from '../../body/chunk-tracker.ts'
import { isInteractable } from '../../body/hands.ts'
import {
  AIR,
  BERRY_BUSH,
  BUBBLES_DOWN,
  CLIMBABLE,
  COBWEB,
  CUBE,
  FALLS,
  HARMFUL,
  LAVA,
  LIQUID,
  POWDER_SNOW,
  REPLACEABLE,
  SOLID,
  TRAPDOOR,
  WATER,
} from '../../game/blocks.ts'
import { UNLOADED } from '../../game/grid.ts'
import type { EditPermissions } from '../../messages.ts'
import { inflow } from '../digging-risks.ts'
import { entitiesNear, isHostile, type TrackedEntity } from '../entities.ts'
import { Buildings } from './built.ts'

/** A carpet or thin snow is walked over as if it were not there. */
export const THIN_BLOCKS = 0.2
const AVOIDED = HARMFUL | POWDER_SNOW | COBWEB | BERRY_BUSH | BUBBLES_DOWN
/** A floor has a box with at least this much of the cell's area. */
const FLOOR_AREA = 0.45
const DIG_OVERHEAD_TICKS = 4
const FALLING_BLOCK_TICKS = 40
const DOOR = /^(?!iron_).*_(door|fence_gate)$/
const WATCHED_BLOCKS = 40
const MENACE_BLOCKS = 18
const MENACE_TICKS = 200
/** From the feet, the cells through which a monster would see a bot. */
const AROUND_BODY = [
  [0, 1, 0],
  [0, 2, 0],
  [1, 1, 0],
  [-1, 1, 0],
  [0, 1, 1],
  [0, 1, -1],
]
/** Ice leaves water behind. */
const NEVER_DUG = /^(frosted_)?ice$|^infested_|^spawner$/

/** A key holds 10 bits of each coordinate. */
const KEY_MASK = 1023

export function keyOf(x: number, y: number, z: number): number {
  return ((x & KEY_MASK) << 20) | ((y & KEY_MASK) << 10) | (z & KEY_MASK)
}

export class WalkerTerrain {
  readonly #body: Body
  readonly #permissions: EditPermissions
  /** By state, for one search, since tools come and go. */
  readonly #digTicks = new Map<number, number>()
  #diggingByCell: Map<number, number> | undefined
  #buildings: Buildings
  #monsters: TrackedEntity[] = []

  constructor(body: Body, permissions: EditPermissions) {
    this.#body = body
    this.#permissions = permissions
    this.#buildings = new Buildings(body)
  }

  get tunnels(): boolean {
    return this.#permissions.tunnel
  }

  /** The ticks that it is worth to keep out of a cell in the open, for the monsters near it. */
  menace(x: number, y: number, z: number): number {
    let ticks = 0
    for (const { position: at } of this.#monsters) {
      const square = (at.x - x - 0.5) ** 2 + (1.5 * (at.y - y)) ** 2 + (at.z - z - 0.5) ** 2
      if (square < MENACE_BLOCKS ** 2)
        ticks += MENACE_TICKS * (1 - Math.sqrt(square) / MENACE_BLOCKS)
    }
    if (ticks === 0) return 0
    const open = ([dx, dy, dz]: number[]) => this.flags(x + dx, y + dy, z + dz) & AIR
    return AROUND_BODY.some(open) ? ticks : 0
  }

  get dives(): boolean {
    return this.#permissions.dive
  }

  get scaffolding(): Item[] {
    const stacks = this.#body.mayEdit ? this.#body.bot.inventory.items() : []
    return this.#permissions.scaffolding.flatMap((item) =>
      stacks.filter(({ name }) => name === item),
    )
  }

  /** Until `endSearch`, the cost of digging a cell is worked out only once. */
  beginSearch(): void {
    this.#digTicks.clear()
    this.#diggingByCell = new Map()
    if (this.tunnels)
      this.#monsters = entitiesNear(this.#body.bot, WATCHED_BLOCKS).filter(isHostile)
    this.#buildings = new Buildings(this.#body)
  }

  endSearch(): void {
    this.#diggingByCell = undefined
  }

  flags(x: number, y: number, z: number): number {
    return this.#body.blocks.flagsOf(this.#body.grid.stateAt(x, y, z))
  }

  isOpen(x: number, y: number, z: number, thin = 0): boolean {
    const { grid, blocks } = this.#body
    const state = grid.stateAt(x, y, z)
    const flags = blocks.flagsOf(state)
    if (flags & (AVOIDED | CUBE)) return false
    if (flags & TRAPDOOR && this.isHatch(x, y, z)) return true
    return !(flags & SOLID) || (flags & CLIMBABLE) !== 0 || blocks.top[state] <= thin
  }

  /** Whether it is a trapdoor that can be opened, and then goes on as the ladder under it. */
  isHatch(x: number, y: number, z: number): boolean {
    if (!(this.flags(x, y, z) & TRAPDOOR) || this.#name(x, y - 1, z) !== 'ladder') return false
    const { bot, grid, mayEdit } = this.#body
    const [own, below] = [y, y - 1].map((at) =>
      blockClass(bot.registry)
        .fromStateId(grid.stateAt(x, at, z), 0)
        .getProperties(),
    )
    const opens = mayEdit && this.#name(x, y, z) !== 'iron_trapdoor'
    return own.facing === below.facing && (opens || own.open === true)
  }

  isShutHatch(x: number, y: number, z: number): boolean {
    const { grid, blocks } = this.#body
    const stateAt = (at: number) => grid.stateAt(x, at, z)
    return this.isHatch(x, y, z) && !blocks.extendsLadder(stateAt(y), stateAt(y - 1))
  }

  isClimbable(x: number, y: number, z: number): boolean {
    return (this.flags(x, y, z) & CLIMBABLE) !== 0 || this.isHatch(x, y, z)
  }

  isDoor(x: number, y: number, z: number): boolean {
    return (this.flags(x, y, z) & (SOLID | CUBE)) === SOLID && DOOR.test(this.#name(x, y, z))
  }

  /** How high the feet are in a cell, from its bottom. NaN if there is nothing to stand on. */
  level(x: number, y: number, z: number): number {
    const { grid, blocks } = this.#body
    const state = grid.stateAt(x, y - 1, z)
    const flags = blocks.flagsOf(state)
    if (state === UNLOADED || flags & AVOIDED) return Number.NaN
    if (flags & CUBE) return 0
    const own = blocks.top[grid.stateAt(x, y, z)]
    if (own > 0 && own <= THIN_BLOCKS) return 0
    const top = blocks.top[state]
    if (top <= THIN_BLOCKS || top > 1) return Number.NaN
    const { boxes, boxStart } = blocks
    for (let i = boxStart[state]; i < boxStart[state + 1]; i += 6) {
      if ((boxes[i + 3] - boxes[i]) * (boxes[i + 5] - boxes[i + 2]) >= FLOOR_AREA) return top - 1
    }
    return Number.NaN
  }

  /** The ticks that it takes to make room in a cell: none if there is room, or Infinity. */
  clearing(x: number, y: number, z: number, thin = 0): number {
    return this.isOpen(x, y, z, thin) ? 0 : this.digging(x, y, z)
  }

  digging(x: number, y: number, z: number): number {
    if (!this.#diggingByCell) return this.#digging(x, y, z)
    const key = keyOf(x, y, z)
    let ticks = this.#diggingByCell.get(key)
    if (ticks === undefined) {
      ticks = this.#digging(x, y, z)
      this.#diggingByCell.set(key, ticks)
    }
    return ticks
  }

  #digging(x: number, y: number, z: number): number {
    const state = this.#body.grid.stateAt(x, y, z)
    let ticks = this.#digTicks.get(state)
    if (ticks === undefined) {
      const name = this.#name(x, y, z)
      const kept = !this.#permissions.dig || isInteractable(name) || NEVER_DUG.test(name)
      ticks = kept || this.flags(x, y, z) & LIQUID ? Infinity : this.#body.hands.digTicks(state)
      this.#digTicks.set(state, ticks)
    }
    if (ticks === Infinity || this.#isProtected(x, y, z) || inflow(this.#body, x, y, z))
      return Infinity
    if (this.#buildings.isMade(x, y, z) || this.#buildings.isBuiltIn(x, y, z)) return Infinity
    let falling = 0
    while (this.flags(x, y + falling + 1, z) & FALLS) falling++
    return ticks + DIG_OVERHEAD_TICKS + falling * FALLING_BLOCK_TICKS
  }

  /** The ticks that it takes to make a cell ready for scaffolding. */
  filling(x: number, y: number, z: number): number {
    const flags = this.flags(x, y, z)
    const { minY, endY } = this.#body.grid
    if (y < minY || y >= endY || flags & LAVA || this.#isProtected(x, y, z)) return Infinity
    return flags & REPLACEABLE ? 0 : this.digging(x, y, z)
  }

  /** Whether a block can be placed against this one. */
  isSupport(x: number, y: number, z: number): boolean {
    return (this.flags(x, y, z) & SOLID) !== 0 && !isInteractable(this.#name(x, y, z))
  }

  isWet(x: number, y: number, z: number): boolean {
    return (this.flags(x, y, z) & WATER) !== 0
  }

  #name(x: number, y: number, z: number): string {
    const { bot, grid } = this.#body
    return bot.registry.blocksByStateId[grid.stateAt(x, y, z)]?.name ?? ''
  }

  #isProtected(x: number, y: number, z: number): boolean {
    for (const [low, high] of this.#permissions.protected) {
      const across = x >= low[0] && x <= high[0] && z >= low[2] && z <= high[2]
      if (across && y >= low[1] && y <= high[1]) return true
    }
    return false
  }
}
