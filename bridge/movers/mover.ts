import type { Bot } from 'mineflayer'
import type { BlockTable } from '../game/blocks.ts'
import type { BlockGrid } from '../game/grid.ts'
import type { Controls, Player } from '../game/player.ts'

export interface Waypoint {
  x: number
  z: number
  /** The bot has reached the waypoint within this many blocks of it, ignoring height. */
  tolerance: number
}

/** Edits take effect in the grid at once, as a player's client predicts them. */
export interface Hands {
  /** Dig for one tick; true once the block is gone. A tick without the call gives the block up. */
  dig(x: number, y: number, z: number): boolean
  /** Put scaffolding in a cell. False if it lacks an item, a support, the reach or the room. */
  place(x: number, y: number, z: number): boolean
  /** How long a block takes from dry ground with the best tool. Infinity if it cannot be dug. */
  digTicks(state: number): number
  /** How many blocks there are left to place. */
  readonly scaffolding: number
}

/** What a bot's body offers to the mover that steers it. */
export interface Rider {
  readonly bot: Bot
  readonly grid: BlockGrid
  readonly blocks: BlockTable
  readonly player: Player
  /** The mover sets these, and the body then runs one tick of physics with them. */
  readonly controls: Controls
  readonly hands: Hands
  /** From 0 to 20. */
  readonly health: number
  /** Ticks of breath left, of 300. */
  readonly air: number
  /** Whether the bot may dig and place blocks. */
  readonly mayEdit: boolean
  /** Game ticks since the bot joined. */
  readonly tick: number
  /** How often the server has sent the bot back. */
  readonly corrections: number
}

/**
 * Steers a bot with a player's controls. The body judges arrival and deadlines, by position and by
 * the game clock. A mover reads no wall clock and no Math.random, so that lockstep runs repeat.
 */
export interface Mover {
  /** Head for the first waypoint. Called again with the rest each time one is reached. */
  follow(waypoints: readonly Waypoint[]): void
  /** Set the controls for the coming tick. False gives up: there is no way to the waypoint. */
  steer(): boolean
  /** Let go of the controls. Safe while idle, and a later `follow` still works. */
  stop(): void
}
