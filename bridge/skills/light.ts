// Light, worked out from the blocks, since the body leaves the server's light unread.
import type { Body } from '../body/body.ts'
import { FACES } from '../body/hands.ts'
import type { Cell } from './messages.ts'

const FULL = 15

/** The brighter of block light and daylight. Both lose one level for each step that they take. */
export function lightAt({ bot, grid }: Body, start: Cell): number {
  const kindAt = (x: number, y: number, z: number) =>
    bot.registry.blocksByStateId[grid.stateAt(x, y, z)]
  const underSky = (x: number, y: number, z: number) => {
    while (y < grid.endY && kindAt(x, y, z)?.filterLight === 0) y++
    return y >= grid.endY
  }
  const seen = new Set<number>()
  let light = 0
  for (let steps = 0, rim = [start]; FULL - steps > light; steps++) {
    const next: Cell[] = []
    for (const [x, y, z] of rim) {
      const key = ((x & 31) << 10) | ((y & 31) << 5) | (z & 31)
      if (seen.has(key)) continue
      seen.add(key)
      const kind = kindAt(x, y, z)
      if (!kind) continue
      light = Math.max(light, (underSky(x, y, z) ? FULL : kind.emitLight) - steps)
      if (kind.filterLight === FULL) continue
      for (const [dx, dy, dz] of FACES) next.push([x + dx, y + dy, z + dz])
    }
    rim = next
  }
  return light
}
