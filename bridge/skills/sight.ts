// Where a bot looks, and what is in the way.
import type { Body } from '../body/body.ts'
import { CUBE } from '../game/blocks.ts'
import type { Cell } from './messages.ts'

export type Point = [x: number, y: number, z: number]

const SAMPLES_PER_BLOCK = 10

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

/** Whether no whole block lies between two points, other than those that they are in. */
export function sees({ grid, blocks }: Body, from: Point, to: Point): boolean {
  const samples = SAMPLES_PER_BLOCK * Math.hypot(...to.map((end, axis) => end - from[axis]))
  for (let i = 1; i < samples; i++) {
    const [x, y, z] = from.map((start, axis) =>
      Math.floor(start + ((to[axis] - start) * i) / samples),
    )
    const isIn = (end: Point) =>
      Math.floor(end[0]) === x && Math.floor(end[1]) === y && Math.floor(end[2]) === z
    if (blocks.flagsOf(grid.stateAt(x, y, z)) & CUBE && !isIn(from) && !isIn(to)) return false
  }
  return true
}
