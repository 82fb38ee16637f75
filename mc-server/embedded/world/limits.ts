import type { Point } from '../net/packets.ts'
import { MIN_Y } from '../terrain/column.ts'

/** The world ends this far from the origin along x and z. */
export const EDGE_BLOCKS = 30_000_000
/** Whatever falls below this is lost. */
export const VOID_Y = MIN_Y - 64
const MAX_Y = 20_000_000

/** Whether an entity may be put there. */
export function isInBounds({ x, y, z }: Point): boolean {
  return Math.max(Math.abs(x), Math.abs(z)) < EDGE_BLOCKS && Math.abs(y) < MAX_Y
}
