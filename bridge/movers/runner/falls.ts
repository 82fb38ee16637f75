import type { Rider } from '../mover.ts'

/** The game hurts a player by a point for each block fallen beyond these. */
const HARMLESS_BLOCKS = 3
/** Long enough for the server's word on a landing to have come. */
const VERDICT_TICKS = 25
const KEPT_HEALTH = 8

/** Learns whether falls hurt on this server, which does not tell its clients the rule. */
export class Falls {
  private hurt: boolean | undefined
  private fallen = 0
  private landing: { tick: number; health: number } | undefined
  private health = 0
  private readonly rider: Rider

  constructor(rider: Rider) {
    this.rider = rider
  }

  /** The longest fall to take. Until the rule is known, one that the bot can well afford. */
  get maxDrop(): number {
    if (this.hurt === false) return Infinity
    const affordable = this.hurt || this.landing ? 0 : Math.max(0, this.rider.health - KEPT_HEALTH)
    return HARMLESS_BLOCKS + affordable
  }

  /** Call once a tick. Says whether `maxDrop` has just shrunk. */
  watch(): boolean {
    const { player, tick, health } = this.rider
    const far = this.fallen > HARMLESS_BLOCKS + 2
    if (far && player.onGround && !player.inWater && this.hurt !== false) {
      this.landing ??= { tick, health: this.health }
    }
    this.fallen = player.fallDistance
    this.health = health
    if (!this.landing) return false
    const wounded = health < this.landing.health - 1
    if (!wounded && tick < this.landing.tick + VERDICT_TICKS) return false
    this.hurt = wounded
    this.landing = undefined
    return wounded
  }
}
