// The library's own moves and costs, with the reference's settings, over cheaper block look-ups.
import type { Bot } from 'mineflayer'
import type { Move, SafeBlock } from 'mineflayer-pathfinder'
import { Vec3 } from 'vec3'
import { TICK_MS } from '../../game/clock.ts'
import type { Position } from '../../messages.ts'
import type { Rider } from '../mover.ts'
import { gameTime, Movements } from './library.ts'

/** The game time that expanding a node takes: what it costs the unmodified library on one core. */
const NODE_MS = 0.2

/** One block, with the fields that the library's moves read. It is its own position. */
class Cell {
  x: number
  y: number
  z: number
  state: number
  height: number
  position: Cell | undefined
  type: number
  safe: boolean
  physical: boolean
  replaceable: boolean
  liquid: boolean
  climbable: boolean
  canFall: boolean

  constructor(x: number, y: number, z: number, state: number, traits: SafeBlock) {
    this.x = x
    this.y = y
    this.z = z
    this.state = state
    this.height = y + traits.height
    this.position = this
    this.type = traits.type
    this.safe = traits.safe
    this.physical = traits.physical
    this.replaceable = traits.replaceable
    this.liquid = traits.liquid
    this.climbable = traits.climbable
    this.canFall = (traits as unknown as Cell).canFall
  }
}

export class ReferenceMovements extends Movements {
  readonly #rider: Rider
  /** The library's verdict on each block state. */
  readonly #traits = new Map<number, SafeBlock>()
  #crowded = false

  constructor(puppet: Bot, rider: Rider) {
    super(puppet)
    this.#rider = rider
    this.canDig = this.allow1by1towers = rider.mayEdit
    if (!rider.mayEdit) this.scafoldingBlocks = []
    this.maxDropDown = 256
    Object.assign(this, { liquidCost: 10 })
  }

  override getNeighbors(node: Move): Move[] {
    gameTime.ms += NODE_MS
    return super.getNeighbors(node)
  }

  override updateCollisionIndex(): void {
    super.updateCollisionIndex()
    this.#crowded = Object.keys(this.entityIntersections).length > 0
  }

  override getNumEntitiesAt(from: Vec3, dx: number, dy: number, dz: number): number {
    return this.#crowded ? super.getNumEntitiesAt(from, dx, dy, dz) : 0
  }

  override getBlock(from: Position | undefined, dx: number, dy: number, dz: number): SafeBlock {
    if (!from) return super.getBlock(from as never, dx, dy, dz)
    const x = Math.floor(from.x + dx)
    const y = Math.floor(from.y + dy)
    const z = Math.floor(from.z + dz)
    const state = this.#rider.grid.stateAt(x, y, z)
    if (state < 0) return super.getBlock(undefined as never, dx, dy, dz)
    let traits = this.#traits.get(state)
    if (!traits) {
      traits = super.getBlock(new Vec3(x, y, z) as never, 0, 0, 0)
      traits.height -= y
      this.#traits.set(state, traits)
    }
    const cell = new Cell(x, y, z, state, traits)
    cell.height += from.y + dy - y
    return cell as unknown as SafeBlock
  }

  override safeOrBreak(block: SafeBlock, toBreak: unknown[] = []): number {
    const { position, state } = block as unknown as Cell
    const inside = this.getNumEntitiesAt(block.position, 0, 0, 0) * this.entityCost
    if (block.safe) return inside
    if (!this.safeToBreak(block)) return 100
    toBreak.push(position)
    const above = block.physical ? this.getNumEntitiesAt(block.position, 0, 1, 0) : 0
    const digMs = this.#rider.hands.digTicks(state) * TICK_MS
    return inside + above * this.entityCost + (1 + (3 * digMs) / 1000) * this.digCost
  }
}
