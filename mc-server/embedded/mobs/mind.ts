// What a mob wants: to reach a player, to run after a hit, or to stroll.
import type { Entity } from '../entities/entity.ts'
import type { Point } from '../net/packets.ts'
import type { Player } from '../player/player.ts'
import { blockAround, distance, trace } from '../world/ray.ts'
import { explode } from './explosion.ts'
import type { Mob } from './mob.ts'
import { findPath } from './path.ts'

const LOOKING_TICKS = 10
const ATTACK_TICKS = 20
const PANIC_TICKS = 100
const STROLL_CHANCE = 1 / 120
const STROLL_BLOCKS = 8
const STROLL_TICKS = 100
/** A mob with no player this near stands still. */
const AUDIENCE_BLOCKS = 32
const LUNGE_BLOCKS = 2
const ARRIVAL_BLOCKS = 0.4
const BRIGHT_LIGHT = 12
const FUSE = { ticks: 30, litWithinBlocks: 3, outBeyondBlocks: 7 }
const BLAST_POWER = 3

export class Mind {
  readonly #mob: Mob
  #prey: Player | undefined
  #path: Point[] = []
  #pathEndTick = 0
  #panicEndTick = 0
  #nextAttackTick = 0
  #fuseTicks = 0

  constructor(mob: Mob) {
    this.#mob = mob
  }

  provoke(by: Entity | undefined): void {
    const { species, world } = this.#mob
    if (species.hunts) this.#prey = by?.appearance.owner ?? this.#prey
    else {
      this.#panicEndTick = world.ticks + PANIC_TICKS
      this.#path = []
    }
  }

  /** Where to go this tick, and how much faster than a walk. */
  think(): { toward: Point; pace: number } | undefined {
    const { world, body, species, id } = this.#mob
    const looks = (world.ticks + id) % LOOKING_TICKS === 0
    if (species.hunts) this.#choosePrey(species.hunts.sightBlocks, looks)
    if (species.explodes && this.#swells()) return undefined
    const panics = world.ticks < this.#panicEndTick
    const prey = this.#prey
    if (prey) {
      this.#strike(prey)
      if (looks) this.#plan(prey.body)
      const direct = species.spider || distance(body, prey.body) < LUNGE_BLOCKS
      if (direct && (species.spider ? this.#path.length < 2 : this.#sees(prey))) {
        return { toward: prey.body, pace: 1 }
      }
    } else if (this.#path.length === 0 && (panics ? looks : this.#feelsRestless())) {
      const aside = () => world.random.integer(-STROLL_BLOCKS, STROLL_BLOCKS)
      this.#plan({ x: body.x + aside(), y: body.y, z: body.z + aside() })
    }
    const reached = ({ x, z }: Point) => Math.hypot(x - body.x, z - body.z) < ARRIVAL_BLOCKS
    while (this.#path.length > 0 && reached(this.#path[0])) this.#path.shift()
    if (world.ticks > this.#pathEndTick) this.#path = []
    return this.#path[0] && { toward: this.#path[0], pace: panics ? (species.panic ?? 1) : 1 }
  }

  #plan(goal: Point): void {
    const { world, body } = this.#mob
    this.#path = findPath(world, body, goal)
    this.#pathEndTick = world.ticks + STROLL_TICKS
  }

  #feelsRestless(): boolean {
    const { world, body } = this.#mob
    const watched = world.players.some((player) => distance(player.body, body) < AUDIENCE_BLOCKS)
    return watched && world.random.chance(STROLL_CHANCE)
  }

  #choosePrey(sightBlocks: number, looks: boolean): void {
    const { world, body, species } = this.#mob
    const away = (player: Player) => distance(player.body, body)
    const tempts = (player: Player) =>
      player.mortal && !player.avatar.gone && away(player) <= sightBlocks
    if (this.#prey && !tempts(this.#prey)) this.#prey = undefined
    if (this.#prey || !looks) return
    const seen = world.players.filter((player) => tempts(player) && this.#sees(player))
    if (seen.length === 0) return
    const { x, y, z } = blockAround(body)
    if (species.spider && world.light.level(x, y, z, world.sky.dimming) >= BRIGHT_LIGHT) return
    this.#prey = seen.reduce((nearest, other) => (away(other) < away(nearest) ? other : nearest))
  }

  #sees({ avatar }: Player): boolean {
    return !trace(this.#mob.world, this.#mob.eyes, avatar.eyes)
  }

  #strike(prey: Player): void {
    const mob = this.#mob
    const { world, body, species } = mob
    const amount = species.hunts?.damage
    const reach = Math.sqrt((4 * body.halfWidth) ** 2 + 2 * prey.body.halfWidth)
    if (!amount || world.ticks < this.#nextAttackTick) return
    if (distance(body, prey.body) > reach || !this.#sees(prey)) return
    this.#nextAttackTick = world.ticks + ATTACK_TICKS
    mob.appearance.announce('animation', { animation: 0 })
    prey.avatar.hurt({ cause: 'mob', amount, by: mob })
  }

  /** Says whether a creeper's fuse is burning, during which it stands still. */
  #swells(): boolean {
    const mob = this.#mob
    const prey = this.#prey
    const range = this.#fuseTicks > 0 ? FUSE.outBeyondBlocks : FUSE.litWithinBlocks
    const burns = prey !== undefined && distance(mob.body, prey.body) < range && this.#sees(prey)
    this.#fuseTicks = Math.max(0, this.#fuseTicks + (burns ? 1 : -1))
    mob.appearance.set('swell_dir', 'int', burns ? 1 : -1)
    if (this.#fuseTicks >= FUSE.ticks) {
      mob.gone = true
      explode(mob, BLAST_POWER)
    }
    return burns
  }
}
