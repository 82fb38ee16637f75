// A mob's health, its age and the hazards that hurt it. Its AI chooses where it goes.
import { CACTUS, FIRE } from '../../../bridge/game/blocks.ts'
import { UNLOADED } from '../../../bridge/game/grid.ts'
import { rainsOn } from '../blocks/climate.ts'
import { type Body, bodyOf, Entity, SLOW_TICKS } from '../entities/entity.ts'
import { CAUSES, type Hit, HurtCooldown } from '../entities/harm.ts'
import { throughArmour } from '../items/armour.ts'
import { stackOf, toSlot } from '../items/stack.ts'
import type { Point } from '../net/packets.ts'
import { airClick } from '../player/click.ts'
import type { Player } from '../player/player.ts'
import { VOID_Y } from '../world/limits.ts'
import type { Random } from '../world/random.ts'
import { blockAround, distance } from '../world/ray.ts'
import { KILLED, KILLS } from '../world/scoreboard.ts'
import type { World } from '../world/world.ts'
import { MobAi } from './ai.ts'
import { Animal } from './animal.ts'
import { teleportAway } from './attacks.ts'
import { leaveLoot, split } from './death.ts'
import { SPECIES, type Species, swims } from './species.ts'
import { travel } from './travel.ts'

const DYING_TICKS = 20
const DEATH_STATUS = 3
const BABY_AGE_TICKS = -24_000
const BURN_TICKS = { sun: 160, fire: 160, lava: 300 }
const SUNBURN_CHANCE = 1 - 0.96 ** SLOW_TICKS
const STRANDED_TICKS = 300
/** A death so soon after a player's hit counts as that player's kill. */
const CREDIT_TICKS = 100
const SLIME_SCALE = 0.255
/** A mob with nothing to do sleeps when every player is farther. A zombie sees 35 blocks. */
const DORMANT_BLOCKS = 36
/** In one batch a sprinting bot and the fastest mob close in on each other by under 13 blocks. */
const NO_BATCH_BLOCKS = { busy: 24, idle: 6 }
const CLOSING_BLOCKS_PER_TICK = 2
/** How often clients are told of the moves of an idle mob that is not so near. */
const REPORT_TICKS = 3

export class Mob extends Entity<Body> {
  readonly species: Species
  readonly animal: Animal | undefined
  /** A mob without AI never moves. */
  ai: MobAi | undefined = new MobAi(this)
  /** It spawned naturally. Unless it is a land animal, it despawns far from players. */
  natural = false
  despawned = false
  /** How long no player has been near. */
  idleTicks = 0
  /** Below 0 it is a baby, and above 0 it cannot breed yet. */
  ageTicks = 0
  /** A slime's. */
  size = 1
  #health = 0
  readonly #hurtCooldown = new HurtCooldown()
  #fireTicks = 0
  #burns = false
  #deadTicks = 0
  #strandedTicks = 0
  #lastHit: { by: Player; tick: number } | undefined
  /** The world's count of edits when it came to rest. */
  #restsSince: number | undefined

  constructor(world: World, type: string, at: Point) {
    super(world, type, bodyOf(type, at))
    const species = SPECIES[type]
    this.species = species
    this.animal = species.hostile ? undefined : new Animal(this)
    this.noBatchBlocks = NO_BATCH_BLOCKS.idle
    if (species.splits) this.setSize(1)
    else this.setHealth(species.health)
    if (species.shoots !== 'arrow') return
    const equipments = [{ slot: 0, item: toSlot(stackOf('bow')) }]
    this.tracker.setState('hand', 'bow', () => ['entity_equipment', { equipments }])
  }

  override get health(): number {
    return this.#health
  }

  get baby(): boolean {
    return this.ageTicks < 0
  }

  get speed(): number {
    const { speed, hostile, splits } = this.species
    return splits ? speed + 0.03 * this.size : hostile && this.baby ? 1.5 * speed : speed
  }

  override get dormant(): boolean {
    const { body, world, ai } = this
    if (this.#health === 0 || this.#fireTicks > 0 || ai?.busy) return false
    const settled = body.inWater || (body.onGround && !swims(this.species))
    return settled && world.entities.playerDistance(body) > DORMANT_BLOCKS
  }

  /** Draw what differs between the new mobs of a species. */
  vary(random: Random): void {
    this.animal?.vary(random)
    if (this.species.splits) this.setSize(1 << random.integer(0, 2))
  }

  makeBaby(): void {
    this.setAge(BABY_AGE_TICKS)
  }

  setAge(ticks: number): void {
    if (!this.type.metadataKeys?.includes('baby')) return
    const wasBaby = this.baby
    this.ageTicks = ticks
    if (this.baby === wasBaby) return
    this.#scale(this.baby ? 0.5 : 1)
    this.tracker.setMetadata('baby', 'boolean', this.baby)
  }

  /** This also gives a slime its full health. */
  setSize(size: number): void {
    if (!this.species.splits) return
    this.size = size
    this.#scale(SLIME_SCALE * size)
    this.tracker.setMetadata('size', 'int', size)
    this.setHealth(Number.POSITIVE_INFINITY)
  }

  setHealth(health: number): void {
    this.#health = Math.fround(Math.max(0, Math.min(health, this.species.health * this.size ** 2)))
    this.tracker.setMetadata('health', 'float', this.#health)
  }

  tick(): void {
    const { world, body, ai } = this
    if (this.#health === 0 && ++this.#deadTicks >= DYING_TICKS) {
      this.gone = true
      split(this)
    }
    if (this.species.hostile && world.difficulty === 'peaceful') this.gone = true
    if (this.gone) return
    const playerBlocks = world.entities.playerDistance(body)
    const stride = this.#health > 0 ? ai?.tick(playerBlocks) : undefined
    const still = !stride && body.vx === 0 && body.vz === 0 && this.#fireTicks === 0
    this.noBatchBlocks = ai?.busy ? NO_BATCH_BLOCKS.busy : NO_BATCH_BLOCKS.idle
    this.reportTicks = still || playerBlocks < this.noBatchBlocks ? 1 : REPORT_TICKS
    if (still && this.#restsSince === world.edits && playerBlocks > 2) return
    if (this.gone || world.stateAt(blockAround(body)) === UNLOADED) return
    const { y } = body
    world.physics.liquids.soak(body)
    if (ai) travel(this, stride)
    const harmed = this.#applyHazards()
    const rests = still && body.y === y && (body.onGround || body.inWater) && !harmed
    this.#restsSince = rests ? world.edits : undefined
  }

  /** Neither a mob nor its arrow covers the gap in fewer ticks. */
  override quietTicks(player: Player): number {
    const gap = distance(player.body, this.body) - NO_BATCH_BLOCKS.idle
    return Math.max(super.quietTicks(player), Math.floor(gap / CLOSING_BLOCKS_PER_TICK))
  }

  override slowTick(): void {
    const { world, body, species } = this
    if (species.hostile && world.difficulty === 'peaceful') this.gone = true
    if (this.#health === 0) return
    // A command may have moved it.
    this.#restsSince = undefined
    this.animal?.slowTick()
    if (species.burns_by_day && !body.inWater && world.sky.sunny) {
      const { x, y, z } = blockAround(this.eyes)
      if (world.light.seesSky(x, y, z) && world.random.chance(SUNBURN_CHANCE))
        this.#fireTicks ||= BURN_TICKS.sun
    }
    this.#strandedTicks = swims(species) && !body.inWater ? this.#strandedTicks + SLOW_TICKS : 0
    if (this.#strandedTicks > STRANDED_TICKS) this.hurt({ cause: 'drown', amount: 2 })
    if (species.teleports && body.inWater && this.hurt({ cause: 'drown', amount: 1 }))
      teleportAway(this)
  }

  override use(player: Player, hand: number): void {
    if (this.#health > 0) this.animal?.use(airClick(player, hand))
  }

  hurt(hit: Hit): boolean {
    const { world, species } = this
    if (species.teleports && hit.cause === 'arrow') {
      teleportAway(this)
      return false
    }
    const loss = this.#health > 0 ? this.#hurtCooldown.apply(this, hit) : 0
    if (loss === 0) return false
    world.entities.wake(this)
    const armour = { points: species.armour ?? 0, toughness: 0 }
    this.setHealth(
      this.#health - (CAUSES[hit.cause].armourApplies ? throughArmour(loss, armour) : loss),
    )
    const attacker = hit.by?.tracker.owner
    if (attacker) this.#lastHit = { by: attacker, tick: world.ticks }
    if (this.animal) this.animal.loveTicks = 0
    this.ai?.onHurt(hit.by)
    if (this.#health === 0) this.#die()
    return true
  }

  face({ x, z }: Point): void {
    this.body.yaw = (Math.atan2(this.body.x - x, z - this.body.z) * 180) / Math.PI
  }

  #scale(factor: number): void {
    const scaled = (blocks: number | null) => Math.fround((blocks ?? 0) * factor)
    const { width, height } = this.type
    Object.assign(this.body, { halfWidth: scaled(width) / 2, height: scaled(height) })
  }

  #die(): void {
    const { world, type } = this
    const hit = this.#lastHit
    const killer = hit && world.ticks - hit.tick <= CREDIT_TICKS ? hit.by : undefined
    this.tracker.sendEvent('entity_status', { entityStatus: DEATH_STATUS })
    if (killer) {
      world.judge?.killed(type.name, killer)
      world.scoreboard.count(KILLS, killer.name)
      world.scoreboard.count(KILLED + type.name, killer.name)
    }
    leaveLoot(this, { byPlayer: killer !== undefined, burning: this.#fireTicks > 0 })
  }

  /** Returns whether it touches anything harmful. */
  #applyHazards(): boolean {
    const { world, body } = this
    const touched = world.physics.within(body, 0, 0, 0, 1e-7)
    if (touched & FIRE) this.#fireTicks ||= BURN_TICKS.fire
    if (body.inLava) this.#fireTicks = BURN_TICKS.lava
    if (body.inWater || (this.#fireTicks > 0 && rainsOn(world, blockAround(body))))
      this.#fireTicks = 0
    if (body.inLava) this.hurt({ cause: 'lava', amount: 4 })
    if (touched & FIRE) this.hurt({ cause: 'inFire', amount: 1 })
    if (this.#fireTicks > 0 && this.#fireTicks-- % 20 === 0)
      this.hurt({ cause: 'onFire', amount: 1 })
    if (touched & CACTUS) this.hurt({ cause: 'cactus', amount: 1 })
    if (body.y < VOID_Y) this.hurt({ cause: 'outOfWorld', amount: 4 })
    if (this.#burns !== this.#fireTicks > 0) {
      this.#burns = !this.#burns
      this.tracker.setMetadata('shared_flags', 'byte', +this.#burns)
    }
    return (touched & CACTUS) !== 0
  }
}
