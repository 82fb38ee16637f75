// Where a bot looks, and what is in the way.
import type { Body } from '../body/body.ts'
import { CUBE } from '../game/blocks.ts'
import type { Cell } from './messages.ts'

export type Point = [x: number, y: number, z: number]

const STANDING_EYE_BLOCKS = 1.62

export function eyesOf({ player }: Body): Point {
  return [player.x, player.y + player.eyeHeight, player.z]
}

export function middleOf([x, y, z]: Cell): Point {
  return [x + 0.5, y + 0.5, z + 0.5]
}

export function lookAt({ player, controls }: Body, x: number, y: number, z: number): void {
  const [dx, dz] = [x - player.x, z - player.z]
  controls.face(dx, dz)
  controls.pitch = Math.atan2(y - player.y - player.eyeHeight, Math.hypot(dx, dz))
}

/**
 * Whether no whole block lies between two points, other than those that they are in. The line is
 * followed from face to face, so it does not slip between two blocks that share an edge.
 */
export function sees({ grid, blocks }: Body, from: Point, to: Point): boolean {
  const cell = from.map(Math.floor) as Cell
  const left = to.map((end, axis) => Math.floor(end) - cell[axis])
  /** How far along the line it next leaves the cell on this axis. */
  const exit = (axis: number) =>
    left[axis] ? (cell[axis] + +(left[axis] > 0) - from[axis]) / (to[axis] - from[axis]) : Infinity
  for (;;) {
    const axis = [1, 2].reduce((first, other) => (exit(other) < exit(first) ? other : first), 0)
    cell[axis] += Math.sign(left[axis])
    left[axis] -= Math.sign(left[axis])
    if (!left.some(Boolean)) return true
    if (blocks.flagsOf(grid.stateAt(...cell)) & CUBE) return false
  }
}

export function eyesIn([x, y, z]: Cell): Point {
  return [x + 0.5, y + STANDING_EYE_BLOCKS, z + 0.5]
}
