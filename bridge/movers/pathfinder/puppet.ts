// The part of mineflayer's bot that mineflayer-pathfinder uses, on top of a body.
import { EventEmitter } from 'node:events'
import type { Bot, ControlState } from 'mineflayer'
import { Vec3 } from 'vec3'
import { BERRY_BUSH, POWDER_SNOW } from '../../game/blocks.ts'
import { Physics } from '../../game/physics.ts'
import { Controls, Player } from '../../game/player.ts'
import type { Rider } from '../mover.ts'
import { Errand } from './errands.ts'
import { Kinds } from './kinds.ts'

/** How long a block may wait for the bot to jump out of its way. */
const PLACE_PATIENCE_TICKS = 10
/** How long the library tries a jump for. */
const JUMP_TRIAL_TICKS = 20

interface Trial {
  pos: Vec3
  yaw: number
  control: Controls
}

export class Puppet extends EventEmitter {
  readonly registry: Bot['registry']
  readonly game: Bot['game']
  readonly inventory: Bot['inventory']
  readonly kinds: Kinds
  readonly entity = {
    position: new Vec3(0, 0, 0),
    velocity: new Vec3(0, 0, 0),
    onGround: false,
    isInWater: false,
  }
  declare pathfinder: Bot['pathfinder']
  readonly #rider: Rider
  readonly #physics: Physics
  readonly #double = new Player()
  readonly #trial: Trial = { pos: new Vec3(0, 0, 0), yaw: 0, control: new Controls() }
  readonly #callbacks: (() => void)[] = []
  #digging: { at: Vec3; errand: Errand } | undefined
  #placing: { at: Vec3; errand: Errand; lastTick: number } | undefined

  constructor(rider: Rider) {
    super()
    const { bot } = rider
    this.#rider = rider
    this.registry = bot.registry
    this.game = bot.game
    this.inventory = bot.inventory
    this.kinds = Kinds.of(bot.registry)
    this.#physics = new Physics(rider.grid, rider.blocks)
    bot.on('blockUpdate', (before, after) => void this.emit('blockUpdate', before, after))
    bot.on('chunkColumnLoad', (corner) => void this.emit('chunkColumnLoad', corner))
  }

  get entities(): object[] {
    const { entities, entity } = this.#rider.bot
    return Object.values(entities).filter((other) => other !== entity)
  }

  /** Give the library one tick. */
  tick(): void {
    const { player, controls } = this.#rider
    const { position, velocity } = this.entity
    position.set(player.x, player.y, player.z)
    velocity.set(player.vx, player.vy, player.vz)
    this.entity.onGround = player.onGround
    this.entity.isInWater = player.inWater
    this.#runCallbacks()
    this.#useHands()
    this.emit('physicsTick')
    this.#runCallbacks()
    this.#useHands()
    // Before it digs or places, the library stops the bot dead in the middle of its block.
    const [dx, dz] = [position.x - player.x, position.z - player.z]
    if ((dx || dz) && this.#physics.collider.fits(player, dx, 0, dz)) {
      player.x = position.x
      player.z = position.z
    }
    player.vx = velocity.x
    player.vz = velocity.z
    moveAsMineflayer(player, controls)
  }

  /** Simulate until `reached`, with the keys that `press` holds on each tick. */
  rehearse(
    reached: (trial: Trial) => boolean,
    press: (trial: Trial, tick: number) => void,
    ticks: number,
  ): Trial {
    const trial = this.#trial
    const double = this.#double
    double.copy(this.#rider.player)
    Object.assign(trial.control, this.#rider.controls)
    trial.pos.set(double.x, double.y, double.z)
    for (let tick = 0; tick < ticks; tick++) {
      press(trial, tick)
      trial.control.yaw = trial.yaw
      moveAsMineflayer(double, trial.control)
      this.#physics.step(double, trial.control)
      const { x, y, z } = trial.pos
      trial.pos.set(double.x, double.y, double.z)
      if (double.inLava || reached(trial)) break
      // Only the trials without a jump are this long, and a walk that has stopped stays stopped.
      if (tick >= JUMP_TRIAL_TICKS && x === double.x && y === double.y && z === double.z) break
    }
    return trial
  }

  blockAt(point: Vec3): object | null {
    const position = point.floored()
    const kind = this.kinds.get(this.#rider.grid.stateAt(position.x, position.y, position.z))
    if (!kind) return null
    const { type, name, shapes, boundingBox } = kind
    return { type, name, shapes, boundingBox, position }
  }

  setControlState(key: ControlState, down: boolean): void {
    this.#rider.controls[key] = down
  }

  clearControlStates(): void {
    this.#rider.controls.release()
  }

  look(yaw: number, pitch: number): void {
    this.#rider.controls.yaw = yaw
    this.#rider.controls.pitch = pitch
  }

  lookAt({ x, y, z }: Vec3): void {
    const { player, controls } = this.#rider
    controls.face(x - player.x, z - player.z)
    const level = Math.hypot(x - player.x, z - player.z)
    controls.pitch = Math.atan2(y - player.y - player.eyeHeight, level)
  }

  /** The hands choose what to hold. */
  equip(): Errand {
    return new Errand(this.#callbacks).end()
  }

  dig(block: { position: Vec3 } | null): Errand {
    const errand = new Errand(this.#callbacks)
    if (!block) return errand.end(new Error('the block is not loaded'))
    this.#digging = { at: block.position, errand }
    return errand
  }

  stopDigging(): void {
    const digging = this.#digging
    this.#digging = undefined
    if (!digging) return
    this.emit('diggingAborted')
    digging.errand.end(new Error('digging was given up'))
  }

  placeBlock(support: { position: Vec3 }, face: Vec3): Errand {
    const errand = new Errand(this.#callbacks)
    const lastTick = this.#rider.tick + PLACE_PATIENCE_TICKS
    this.#placing = { at: support.position.plus(face), errand, lastTick }
    return errand
  }

  /** Drop what the hands are doing, between ticks. */
  rest(): void {
    this.#placing?.errand.end(new Error('placing was given up'))
    this.#placing = undefined
    this.#runCallbacks()
  }

  #useHands(): void {
    const { hands, tick } = this.#rider
    const digging = this.#digging
    if (digging) {
      // The broken block makes the library drop its path, which must not count as giving up.
      this.#digging = undefined
      if (hands.dig(digging.at.x, digging.at.y, digging.at.z)) {
        this.emit('diggingCompleted')
        digging.errand.end()
      } else this.#digging = digging
    }
    const placing = this.#placing
    if (placing) {
      const placed = hands.place(placing.at.x, placing.at.y, placing.at.z)
      if (placed || tick >= placing.lastTick) {
        this.#placing = undefined
        placing.errand.end(placed ? undefined : new Error('the block could not be placed'))
      }
    }
    this.#runCallbacks()
  }

  #runCallbacks(): void {
    while (this.#callbacks.length > 0) this.#callbacks.shift()?.()
  }
}

/**
 * The library's choices rest on mineflayer's physics, in which a sprint ends with its key, and
 * powder snow and berry bushes do not slow. With the game's, it would never get out of the snow.
 */
function moveAsMineflayer(player: Player, controls: Controls): void {
  if (!controls.sprint) player.sprinting = false
  player.caughtIn &= ~(POWDER_SNOW | BERRY_BUSH)
}
