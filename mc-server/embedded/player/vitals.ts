// Health, breath and death in one life of a player. The food bar stays full.
import { log } from '../log.ts'
import { translate } from '../terrain/registry.ts'
import type { Player } from './player.ts'

export const FULL_AIR_TICKS = 300
export const FREEZING_TICKS = 140
const FULL_HEALTH = 20
const FULL_FOOD = 20
const SPAWN_SHIELD_TICKS = 60
/** After a hit, only a harder one counts for this long, and only by the difference. */
const HIT_SHIELD_TICKS = 10
const HEALING_EXHAUSTION = 6
const EXHAUSTION_PER_SATURATION = 4
const AIR_KEY = 1
const FROZEN_KEY = 7
const WALK_SPEED = Math.fround(0.1)
const FROST_SLOWING = 0.05
const FROST_MODIFIER = '1eaf83ff-7207-4596-b37a-d7a07b3ec4ce'

/** Each cause of harm, as the game's death messages name it, and the rule that turns it off. */
const RULES = {
  cactus: undefined,
  drown: 'drowningDamage',
  fall: 'fallDamage',
  freeze: 'freezeDamage',
  genericKill: undefined,
  hotFloor: 'fireDamage',
  inFire: 'fireDamage',
  inWall: undefined,
  lava: 'fireDamage',
  onFire: 'fireDamage',
  outOfWorld: undefined,
  sweetBerryBush: undefined,
} as const

export type Cause = keyof typeof RULES

export class Vitals {
  health = FULL_HEALTH
  air = FULL_AIR_TICKS
  frozenTicks = 0
  /** The age of this life. */
  ticks = 0
  readonly #player: Player
  #saturation = 5
  #exhaustion = 0
  #healingTicks = 0
  #lastHit = { tick: -HIT_SHIELD_TICKS, amount: 0 }
  readonly #sent = { health: Number.NaN, air: Number.NaN, frozenTicks: 0 }

  constructor(player: Player) {
    this.#player = player
  }

  get alive(): boolean {
    return this.health > 0
  }

  hurt(cause: Cause, amount: number): void {
    const { world, mortal } = this.#player
    const rule = RULES[cause]
    const unavoidable = cause === 'genericKill' || cause === 'outOfWorld'
    if (!this.alive || amount <= 0 || (rule && !world.rules[rule])) return
    if (!unavoidable && (!mortal || this.ticks < SPAWN_SHIELD_TICKS)) return
    const shielded = this.ticks - this.#lastHit.tick < HIT_SHIELD_TICKS
    const loss = shielded ? amount - this.#lastHit.amount : amount
    if (loss <= 0) return
    this.#lastHit = { tick: shielded ? this.#lastHit.tick : this.ticks, amount }
    this.health = Math.max(0, Math.fround(this.health - loss))
    if (!this.alive) this.#die(cause)
  }

  /** Spend saturation, which is what makes healing quick. */
  exert(exhaustion: number): void {
    this.#exhaustion = Math.min(this.#exhaustion + exhaustion, 40)
  }

  tick(): void {
    const { rules, difficulty } = this.#player.world
    this.ticks++
    if (this.#exhaustion > EXHAUSTION_PER_SATURATION) {
      this.#exhaustion -= EXHAUSTION_PER_SATURATION
      this.#saturation = Math.max(0, this.#saturation - 1)
    }
    if (this.health === FULL_HEALTH || !rules.naturalRegeneration) {
      this.#healingTicks = 0
      return
    }
    if (difficulty === 'peaceful' && this.ticks % 20 === 0) this.#heal(1)
    if (++this.#healingTicks < (this.#saturation > 0 ? 10 : 80)) return
    const spent =
      this.#saturation > 0 ? Math.min(this.#saturation, HEALING_EXHAUSTION) : HEALING_EXHAUSTION
    this.#heal(spent / HEALING_EXHAUSTION)
    this.exert(spent)
    this.#healingTicks = 0
  }

  sendChanges(): void {
    const { connection, id } = this.#player
    const { health, air, frozenTicks } = this
    const sent = this.#sent
    if (air !== sent.air || frozenTicks !== sent.frozenTicks) {
      const metadata = [
        { key: AIR_KEY, type: 'int', value: air },
        { key: FROZEN_KEY, type: 'int', value: frozenTicks },
      ]
      connection.send('entity_metadata', { entityId: id, metadata })
    }
    if (frozenTicks !== sent.frozenTicks) {
      const amount = (-FROST_SLOWING * frozenTicks) / FREEZING_TICKS
      const modifiers = amount ? [{ uuid: FROST_MODIFIER, amount, operation: 0 }] : []
      const speed = { name: 'minecraft:generic.movement_speed', value: WALK_SPEED, modifiers }
      connection.send('entity_update_attributes', { entityId: id, properties: [speed] })
    }
    if (health !== sent.health) {
      connection.send('update_health', {
        health,
        food: FULL_FOOD,
        foodSaturation: this.#saturation,
      })
    }
    sent.health = health
    sent.air = air
    sent.frozenTicks = frozenTicks
  }

  #heal(amount: number): void {
    this.health = Math.min(FULL_HEALTH, Math.fround(this.health + amount))
  }

  #die(cause: Cause): void {
    const { connection, id, name, inventory, world } = this.#player
    const key = `death.attack.${cause}`
    const message = JSON.stringify({ translate: key, with: [{ text: name }] })
    log(translate(key, name))
    connection.send('death_combat_event', { playerId: id, message })
    world.sendAll('system_chat', { content: message, isActionBar: false })
    if (!world.rules.keepInventory) inventory.clear()
  }
}
