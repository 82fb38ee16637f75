import { type BlockTable, CUBE, FLOWING, LAVA, LIQUID, SOLID, WATER } from './blocks.ts'
import type { BlockGrid } from './grid.ts'
import type { Player } from './player.ts'

const MARGIN = 0.001
const WATER_PUSH = 0.014
const LAVA_PUSH = 0.007 / 3
const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
] as const

/** How deep a player is in water or lava, and where its current pushes. */
export class Liquids {
  private readonly grid: BlockGrid
  private readonly blocks: BlockTable
  private readonly current = new Float64Array(3)

  constructor(grid: BlockGrid, blocks: BlockTable) {
    this.grid = grid
    this.blocks = blocks
  }

  /** The y of the surface of a liquid (`WATER`, `LAVA` or both) in a block, or -Infinity. */
  surface(x: number, y: number, z: number, liquid: number): number {
    const { grid, blocks } = this
    const state = grid.stateAt(x, y, z)
    const kind = blocks.flagsOf(state) & liquid
    if (!kind) return -Infinity
    return y + (blocks.flagsOf(grid.stateAt(x, y + 1, z)) & kind ? 1 : blocks.liquidHeight[state])
  }

  /** Set `inWater`, `inLava`, `liquidDepth` and `eyesInWater`, and add the current's push. */
  soak(player: Player): void {
    const { grid, blocks, current } = this
    const reach = player.halfWidth - MARGIN
    const soles = player.y + MARGIN
    const x1 = Math.floor(player.x + reach) | 0
    const y1 = Math.floor(player.y + player.height - MARGIN) | 0
    const z1 = Math.floor(player.z + reach) | 0
    const y0 = Math.floor(soles) | 0
    const z0 = Math.floor(player.z - reach) | 0
    let found = 0
    let wetBlocks = 0
    let depth = 0
    current[0] = current[1] = current[2] = 0
    for (let x = Math.floor(player.x - reach) | 0; x <= x1; x++) {
      for (let y = y0; y <= y1; y++) {
        for (let z = z0; z <= z1; z++) {
          const kind = blocks.flagsOf(grid.stateAt(x, y, z)) & LIQUID
          if (!kind) continue
          const above = this.surface(x, y, z, kind) - soles
          if (above < 0) continue
          found |= kind
          wetBlocks++
          depth = Math.max(depth, above)
          this.addCurrent(x, y, z, depth < 0.4 ? depth : 1)
        }
      }
    }
    player.inWater = (found & WATER) !== 0
    player.inLava = (found & LAVA) !== 0
    player.liquidDepth = depth
    player.eyesInWater = false
    if (!found) return
    const eyes = player.y + player.eyeHeight - 1 / 9
    const surface = this.surface(
      Math.floor(player.x),
      Math.floor(eyes),
      Math.floor(player.z),
      WATER,
    )
    player.eyesInWater = surface > eyes
    this.push(player, wetBlocks)
  }

  private push(player: Player, wetBlocks: number): void {
    const { current } = this
    const length = Math.sqrt(current[0] ** 2 + current[1] ** 2 + current[2] ** 2)
    if (length === 0) return
    let strength = ((player.inWater ? WATER_PUSH : LAVA_PUSH) * length) / wetBlocks
    // Even a weak current must move a player who is at rest.
    if (Math.abs(player.vx) < 0.003 && Math.abs(player.vz) < 0.003) {
      strength = Math.max(strength, 0.0045)
    }
    player.vx += (current[0] * strength) / length
    player.vy += (current[1] * strength) / length
    player.vz += (current[2] * strength) / length
  }

  /** A liquid flows toward lower neighbours, and down where it falls beside a wall. */
  private addCurrent(x: number, y: number, z: number, weight: number): void {
    const { grid, blocks } = this
    const state = grid.stateAt(x, y, z)
    const kind = blocks.flagsOf(state) & LIQUID
    const height = blocks.liquidHeight[state]
    let flowX = 0
    let flowZ = 0
    let walled = 0
    for (let side = 0; side < 4; side++) {
      const dx = SIDES[side][0]
      const dz = SIDES[side][1]
      const beside = grid.stateAt(x + dx, y, z + dz)
      const flags = blocks.flagsOf(beside)
      let drop = 0
      if (flags & kind) drop = height - blocks.liquidHeight[beside]
      else if (!(flags & (SOLID | LIQUID))) {
        const below = grid.stateAt(x + dx, y - 1, z + dz)
        if (blocks.flagsOf(below) & kind) drop = height - blocks.liquidHeight[below] + 8 / 9
      }
      flowX += dx * drop
      flowZ += dz * drop
      walled |= flags & CUBE
    }
    const level = Math.sqrt(flowX * flowX + flowZ * flowZ)
    const falling = walled && blocks.flagsOf(state) & FLOWING && height > 0.8
    const flowY = falling ? -6 * (level || 1) : 0
    const length = Math.sqrt(level * level + flowY * flowY)
    if (length < 1e-4) return
    this.current[0] += (flowX * weight) / length
    this.current[1] += (flowY * weight) / length
    this.current[2] += (flowZ * weight) / length
  }
}
