// The steps that lead out of a cell, and what each costs in ticks.
import { CLIMBABLE, FALLS, LAVA } from '../../game/blocks.ts'
import { type Ground, THIN_BLOCKS } from './ground.ts'

export type Kind = 'walk' | 'jump' | 'drop' | 'bridge' | 'tower' | 'climb' | 'sink'

export interface Stance {
  x: number
  y: number
  z: number
  /** How the cell was entered. */
  kind: Kind
  /** Scaffolding left. */
  blocks: number
}

export type Offer = (kind: Kind, x: number, y: number, z: number, ticks: number) => void

const TICKS = { walk: 4, swim: 10, jump: 10, fall: 3, place: 22, climb: 9, door: 10 }
/** A cell with no air for the head, or with lava beside it, is taken when there is no other way. */
const DIVE_TICKS = 60
const LAVA_TICKS = 100
const MAX_DROP_BLOCKS = 3
const MAX_PLUNGE_BLOCKS = 24
const JUMP_BLOCKS = 1.2
const STEP_BLOCKS = 0.6
const AFLOAT_DIGGING = 10
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
]

export function movesFrom(ground: Ground, from: Stance, take: Offer): void {
  const { x, y, z } = from
  const scaffolded = from.kind === 'bridge' || from.kind === 'tower'
  const level = scaffolded ? 0 : ground.level(x, y, z)
  const standing = !Number.isNaN(level)
  const wet = ground.isWet(x, y, z)
  const slow = standing && !ground.isWet(x, y + 1, z) ? 1 : AFLOAT_DIGGING
  const mayBuild = from.blocks > 0 && (scaffolded || ground.isSupport(x, y - 1, z))
  const offer: Offer = (kind, tx, ty, tz, ticks) => {
    if (ticks < Infinity) take(kind, tx, ty, tz, ticks + risk(ground, tx, ty, tz))
  }
  const overhead = ground.flags(x, y + 3, z) & FALLS && !ground.isOpen(x, y + 2, z)
  const headroom = overhead ? Infinity : slow * ground.clearing(x, y + 2, z)

  for (const [dx, dz] of SIDES) {
    const [tx, tz] = [x + dx, z + dz]
    const door = ground.isDoor(tx, y, tz)
    const head = door && ground.isDoor(tx, y + 1, tz) ? 0 : slow * ground.clearing(tx, y + 1, tz)
    const room = head + (door ? TICKS.door : slow * ground.clearing(tx, y, tz, THIN_BLOCKS))
    const there = ground.level(tx, y, tz)
    if (holds(ground, tx, y, tz)) {
      const pace = ground.isWet(tx, y, tz) ? TICKS.swim : TICKS.walk
      if (there - level > STEP_BLOCKS) offer('jump', tx, y, tz, room + headroom + TICKS.jump)
      else offer('walk', tx, y, tz, room + pace)
    } else if (room < Infinity && mayBuild) {
      offer('bridge', tx, y, tz, room + ground.filling(tx, y - 1, tz) + TICKS.place)
    }
    const below = slow * ground.clearing(tx, y - 1, tz, THIN_BLOCKS)
    if (!door && room + below < Infinity && ground.clearing(tx, y, tz) < Infinity) {
      const end = landing(ground, tx, y - 1, tz)
      offer('drop', tx, end, tz, room + below + TICKS.walk + TICKS.fall * (y - end))
    }
    const rise = 1 + ground.level(tx, y + 1, tz) - (standing ? level : 0)
    if (rise <= JUMP_BLOCKS) {
      const ahead = ground.clearing(tx, y + 1, tz, THIN_BLOCKS) + ground.clearing(tx, y + 2, tz)
      offer('jump', tx, y + 1, tz, headroom + slow * ahead + TICKS.jump)
    }
    // Each side and the one to its left make a corner.
    const [cx, cz] = [tx + dz, tz - dx]
    const flat = Math.abs(ground.level(cx, y, cz) - level) < THIN_BLOCKS || ground.isWet(cx, y, cz)
    if (flat && isPassage(ground, cx, y, cz) && isPassage(ground, tx, y, tz)) {
      const pace = Math.SQRT2 * (wet ? TICKS.swim : TICKS.walk)
      if (isPassage(ground, x + dz, y, z - dx)) offer('walk', cx, y, cz, pace)
    }
  }

  const rungs = ground.flags(x, y, z) & ground.flags(x, y + 1, z) & CLIMBABLE
  if (rungs || (wet && ground.isWet(x, y + 1, z)))
    offer('climb', x, y + 1, z, headroom + TICKS.climb)
  else if (mayBuild && level > -THIN_BLOCKS) {
    offer('tower', x, y + 1, z, headroom + ground.filling(x, y, z) + TICKS.place)
  }
  if (!wet && !scaffolded) {
    const floor = slow * ground.clearing(x, y - 1, z) + slow * ground.clearing(x, y, z)
    const end = floor < Infinity ? landing(ground, x, y - 1, z) : -Infinity
    offer('sink', x, end, z, floor + TICKS.walk + TICKS.fall * (y - end))
  }
}

/** Whether a body stays in a cell: on a floor, afloat, or on a ladder. */
export function holds(ground: Ground, x: number, y: number, z: number): boolean {
  if (!Number.isNaN(ground.level(x, y, z))) return true
  if (ground.isWet(x, y, z)) return ground.isOpen(x, y, z)
  return (ground.flags(x, y, z) & ground.flags(x, y - 1, z) & CLIMBABLE) !== 0
}

/** Where a fall into a cell ends, or -Infinity if it would hurt. */
function landing(ground: Ground, x: number, top: number, z: number): number {
  for (let y = top; top - y < MAX_PLUNGE_BLOCKS; y--) {
    if (y < top && !ground.isOpen(x, y, z, THIN_BLOCKS)) break
    if (ground.isWet(x, y, z)) return y
    if (holds(ground, x, y, z)) return top - y < MAX_DROP_BLOCKS ? y : -Infinity
  }
  return -Infinity
}

/** Room for a body, with something to hold it. */
export function isPassage(ground: Ground, x: number, y: number, z: number): boolean {
  return ground.isOpen(x, y, z, THIN_BLOCKS) && ground.isOpen(x, y + 1, z) && holds(ground, x, y, z)
}

function risk(ground: Ground, x: number, y: number, z: number): number {
  let near = 0
  for (const [dx, dz] of SIDES) {
    near |= ground.flags(x + dx, y, z + dz) | ground.flags(x + dx, y - 1, z + dz)
  }
  return (near & LAVA ? LAVA_TICKS : 0) + (ground.isWet(x, y + 1, z) ? DIVE_TICKS : 0)
}
