// Breaking blocks, timed by the world's clock.
import { AIR } from '../../../bridge/game/blocks.ts'
import { TICK_MS } from '../../../bridge/game/clock.ts'
import { nameOf } from '../items/stack.ts'
import type { Point } from '../net/packets.ts'
import { Block, blockOf } from '../terrain/registry.ts'
import { breakBlock } from '../world/building.ts'
import type { Foul, Player } from './player.ts'
import { exists, reaches, remind } from './reach.ts'

/** The game allows for lag by taking a client's word from this share of the time on. */
const TRUSTED_SHARE = 0.7

interface Job {
  location: Point
  startTick: number
}

export class Digging {
  readonly #player: Player
  #job: Job | undefined
  /** A block that the client claimed too soon. It breaks when its full time has passed. */
  #overdue: Job | undefined

  constructor(player: Player) {
    this.#player = player
  }

  start(location: Point): void {
    if (!this.#allows(location)) return
    this.#job = { location, startTick: this.#player.world.ticks }
    if (this.#ticksToBreak(location) === 0) this.#break(location)
  }

  abort(): void {
    this.#job = undefined
  }

  finish(location: Point): void {
    const job = this.#job
    this.#job = undefined
    if (!this.#allows(location)) return
    if (
      job?.location.x !== location.x ||
      job.location.y !== location.y ||
      job.location.z !== location.z
    ) {
      this.#refuse('dig_time', location)
    } else if (this.#shareDone(job) >= TRUSTED_SHARE) {
      this.#break(location)
    } else {
      this.#refuse('dig_time', location)
      this.#overdue ??= job
    }
  }

  tick(): void {
    const job = this.#overdue
    if (!job) return
    if (!exists(this.#player, job.location) || this.#isAir(job.location)) {
      this.#overdue = undefined
    } else if (this.#shareDone(job) >= 1) {
      this.#overdue = undefined
      this.#break(job.location)
    }
  }

  #allows(location: Point): boolean {
    const player = this.#player
    if (!reaches(player, location)) this.#refuse('reach', location)
    else if (!player.mayBuild || !exists(player, location)) this.#refuse('dig', location)
    else return !this.#isAir(location)
    return false
  }

  #refuse(foul: Foul, location: Point): void {
    this.#player.countFoul(foul)
    remind(this.#player, location)
  }

  #isAir(location: Point): boolean {
    return (this.#player.world.flagsAt(location) & AIR) !== 0
  }

  /** As in the game, the speed at this moment counts for the whole time. */
  #shareDone({ location, startTick }: Job): number {
    return (this.#player.world.ticks - startTick + 1) / this.#ticksToBreak(location)
  }

  #ticksToBreak(location: Point): number {
    const { world, inventory, gameMode, body, effects } = this.#player
    const block = Block.fromStateId(world.stateAt(location), 0)
    const tool = inventory.hand().stack?.item ?? null
    const creative = gameMode === 'creative'
    const boosts = effects.byId as never
    return block.digTime(tool, creative, body.eyesInWater, !body.onGround, [], boosts) / TICK_MS
  }

  #break(location: Point): void {
    const player = this.#player
    const { world, inventory, mortal, vitals } = player
    const tool = inventory.hand().stack
    const { hardness } = blockOf(world.stateAt(location))
    breakBlock(world, location, { tool, drops: mortal })
    vitals.hunger.exert(0.005)
    if (nameOf(tool) === 'shears') player.wearTool(1)
    else if (hardness) player.wearTool(nameOf(tool).endsWith('_sword') ? 2 : 1)
  }
}
