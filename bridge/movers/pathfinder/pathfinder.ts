// The baseline mover: mineflayer-pathfinder, used as the reference uses it.
import type { Bot } from 'mineflayer'
import { TICK_MS } from '../../game/clock.ts'
import type { Mover, Rider, Waypoint } from '../mover.ts'
import { gameTime, goals, pathfinder } from './library.ts'
import { ReferenceMovements } from './movements.ts'
import { Puppet } from './puppet.ts'

/** The library measures between whole blocks, so it could stop this far short of a waypoint. */
const ROUNDING_BLOCKS = Math.SQRT2

export class Pathfinder implements Mover {
  readonly #rider: Rider
  readonly #puppet: Puppet
  #lost = false

  constructor(rider: Rider) {
    this.#rider = rider
    this.#puppet = new Puppet(rider)
    const bot = this.#puppet as unknown as Bot
    pathfinder(bot)
    bot.pathfinder.bestHarvestTool = () => null
    bot.pathfinder.setMovements(new ReferenceMovements(bot, rider))
    bot.on('path_update', ({ status }) => {
      if (status === 'noPath' || status === 'timeout') this.#lost = true
    })
  }

  follow([{ x, z, tolerance }]: readonly Waypoint[]): void {
    this.stop()
    const range = Math.max(0, tolerance - ROUNDING_BLOCKS)
    this.#puppet.pathfinder.setGoal(new goals.GoalNearXZ(x, z, range))
  }

  steer(): boolean {
    this.#setTime()
    this.#puppet.tick()
    // With no path the library lets go of the keys, and the bot would sink and drown.
    const { player, controls } = this.#rider
    if (!this.#puppet.pathfinder.isMoving()) controls.jump = player.inWater
    return !this.#lost && this.#puppet.pathfinder.goal !== null
  }

  /** The library's own `stop` would stay latched while it is idle, and cancel the next goal. */
  stop(): void {
    this.#setTime()
    this.#puppet.pathfinder.setGoal(null)
    this.#puppet.rest()
    this.#lost = false
  }

  #setTime(): void {
    gameTime.ms = this.#rider.tick * TICK_MS
  }
}
