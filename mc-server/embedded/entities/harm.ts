// Blows, and what they do alike to players and mobs.
import type { Point } from '../net/packets.ts'
import { codecId } from '../terrain/registry.ts'
import type { Entity } from './entity.ts'

const SHIELD_TICKS = 10
export const KNOCKBACK = 0.4

interface Kind {
  /** The game's damage type. */
  type: string
  /** The game rule that spares players. */
  rule?: string
  /** Armour softens it. */
  blunt?: boolean
}

/** Each cause of harm, as the game's death messages name it. */
const KINDS = {
  cactus: { type: 'cactus', blunt: true },
  drown: { type: 'drown', rule: 'drowningDamage' },
  'explosion.player': { type: 'player_explosion', blunt: true },
  fall: { type: 'fall', rule: 'fallDamage' },
  freeze: { type: 'freeze', rule: 'freezeDamage' },
  genericKill: { type: 'generic_kill' },
  hotFloor: { type: 'hot_floor', rule: 'fireDamage', blunt: true },
  inFire: { type: 'in_fire', rule: 'fireDamage', blunt: true },
  inWall: { type: 'in_wall' },
  lava: { type: 'lava', rule: 'fireDamage', blunt: true },
  magic: { type: 'magic' },
  mob: { type: 'mob_attack', blunt: true },
  onFire: { type: 'on_fire', rule: 'fireDamage' },
  outOfWorld: { type: 'out_of_world' },
  player: { type: 'player_attack', blunt: true },
  starve: { type: 'starve' },
  sweetBerryBush: { type: 'sweet_berry_bush', blunt: true },
} satisfies Record<string, Kind>

export type Cause = keyof typeof KINDS
export const CAUSES: Record<Cause, Kind> = KINDS

export interface Blow {
  cause: Cause
  /** In half hearts. */
  amount: number
  by?: Entity
}

export const KILL: Blow = { cause: 'genericKill', amount: Number.POSITIVE_INFINITY }

/** After a hit, only a harder one counts for a while, and only by the difference. */
export class Flinch {
  #tick = -SHIELD_TICKS
  #amount = 0

  /** How much of the blow counts. A first hit is shown, and knocks back if it is a melee one. */
  suffer(victim: Entity, { cause, amount, by }: Blow): number {
    const { ticks } = victim.world
    const shielded = ticks - this.#tick < SHIELD_TICKS
    const loss = shielded ? amount - this.#amount : amount
    if (loss <= 0) return 0
    this.#amount = amount
    if (shielded) return loss
    this.#tick = ticks
    const source = by ? by.id + 1 : 0
    victim.appearance.announce('damage_event', {
      sourceTypeId: codecId('damage_type', CAUSES[cause].type),
      sourceCauseId: source,
      sourceDirectId: source,
    })
    if (by && (cause === 'mob' || cause === 'player')) {
      const away = { x: victim.body.x - by.body.x, z: victim.body.z - by.body.z }
      knockBack(victim, away, KNOCKBACK)
    }
    return loss
  }
}

export function knockBack(victim: Entity, { x, z }: Omit<Point, 'y'>, strength: number): void {
  const { body } = victim
  const length = Math.hypot(x, z) || 1
  body.vx = body.vx / 2 + (x / length) * strength
  body.vz = body.vz / 2 + (z / length) * strength
  if (body.onGround) body.vy = Math.min(KNOCKBACK, body.vy / 2 + strength)
  victim.shoved()
}
