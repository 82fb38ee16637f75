import { FALLS, REPLACEABLE } from '../../game/blocks.ts'
import type { Rider } from '../mover.ts'

/** A block may be dug or placed this often in one cell. After that the server is undoing it. */
const TRIES = 2
/** Sand and gravel drop into the cell that was just cleared. */
const FALLING_TRIES = 12
/** Digging takes this many times as long off the ground, and again with the head under water. */
const HANDICAP = 5

/** Works the hands, and tells work that is getting somewhere from work that is being refused. */
export class Toil {
  /** The last tick of work that counts as progress. */
  lastTick = -Infinity
  /** By cell, the share of its tries that is used up. */
  private readonly spent = new Map<string, number>()
  private readonly rider: Rider

  constructor(rider: Rider) {
    this.rider = rider
  }

  forget(): void {
    this.spent.clear()
  }

  dig(x: number, y: number, z: number): void {
    const { hands, grid, player } = this.rider
    const ticks = hands.digTicks(grid.stateAt(x, y, z))
    if (ticks === Infinity) return
    const handicap = (player.onGround ? 1 : HANDICAP) * (player.eyesInWater ? HANDICAP : 1)
    const tries = this.flagsAt(x, y, z) & FALLS ? FALLING_TRIES : TRIES
    this.count(x, y, z, 1 / (tries * (ticks * handicap + 1)))
    hands.dig(x, y, z)
  }

  /** Put a block in a cell, first digging out a plant that is in the way. Says if it is placed. */
  build(x: number, y: number, z: number): boolean {
    if (!(this.flagsAt(x, y, z) & REPLACEABLE)) this.dig(x, y, z)
    if (!this.rider.hands.place(x, y, z)) return false
    this.count(x, y, z, 1 / TRIES)
    return true
  }

  flagsAt(x: number, y: number, z: number): number {
    return this.rider.blocks.flagsOf(this.rider.grid.stateAt(x, y, z))
  }

  private count(x: number, y: number, z: number, share: number): void {
    const cell = `${x} ${y} ${z}`
    const spent = (this.spent.get(cell) ?? 0) + share
    this.spent.set(cell, spent)
    if (spent <= 1) this.lastTick = this.rider.tick
  }
}
