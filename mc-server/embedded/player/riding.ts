// A player in a boat, and the referee of its rowing.
import { FLOWING, WATER } from '../../../bridge/game/blocks.ts'
import { Boat as BoatHull, ROWING_THRUST, SEAT_HEIGHT } from '../../../bridge/game/boat.ts'
import { STANDING_HEIGHT } from '../../../bridge/game/player.ts'
import type { Boat } from '../entities/boat.ts'
import type { Point, VehicleMove } from '../net/packets.ts'
import { blocks } from '../terrain/registry.ts'
import { EDGE_BLOCKS } from '../world/limits.ts'
import { along, blockAround, gaze } from '../world/ray.ts'
import type { Foul, Player } from './player.ts'

const ROUNDING_ERROR = 1e-4
const CURRENT_PUSH = 0.014
const MAX_BLOCKS_PER_MOVE = 10
/** The least that a boat with nothing under it falls in a tick. */
const FALLING_SPEED = 0.03

export class Riding {
  boat: Boat | undefined
  readonly #player: Player
  readonly #trial = new BoatHull()

  constructor(player: Player) {
    this.#player = player
  }

  mount(boat: Boat): void {
    this.leave()
    this.#player.movement.teleport(seatOf(boat.body))
    this.boat = boat
    boat.seat(this.#player)
  }

  /** Get out, and stay where the seat was. */
  leave(): void {
    this.boat?.seat(undefined)
    this.boat = undefined
  }

  /** Step onto the ground on the side that the player faces, or else onto the boat. */
  dismount(): void {
    if (this.boat) this.#player.movement.teleport(this.#landing(this.boat.body))
  }

  tick(): void {
    if (this.boat && this.#player.body.sneaking) this.dismount()
  }

  row(move: VehicleMove): void {
    const player = this.#player
    if (!Number.isFinite(move.x + move.y + move.z + move.yaw + move.pitch)) {
      player.connection.close('Invalid move vehicle packet received')
      return
    }
    if (!this.boat) return
    const hull = this.boat.body
    const foul = this.#judge(hull, move)
    if (foul) {
      player.countFoul(foul)
      const { x, y, z, yaw } = hull
      player.connection.send('vehicle_move', { x, y, z, yaw, pitch: 0 })
      return
    }
    hull.vx = move.x - hull.x
    hull.vy = move.y - hull.y
    hull.vz = move.z - hull.z
    hull.x = player.body.x = move.x
    hull.y = move.y
    hull.z = player.body.z = move.z
    hull.yaw = move.yaw
    hull.footing = this.#trial.footing
    player.body.y = move.y + SEAT_HEIGHT
  }

  /** A move may be what the boat's last one and its footing allow, plus one stroke. */
  #judge(hull: BoatHull, to: Point): Foul | undefined {
    const { world } = this.#player
    const trial = this.#trial
    trial.place(hull.x, hull.y, hull.z)
    trial.vx = hull.vx
    trial.vy = hull.vy
    trial.vz = hull.vz
    trial.footing = hull.footing
    world.boatPhysics.float(trial)
    const { x: dx, y: dy, z: dz } = along(to, trial, -1)
    const push = ROWING_THRUST + (world.flagsAt(blockAround(hull)) & FLOWING ? CURRENT_PUSH : 0)
    const fastest = Math.hypot(trial.vx, trial.vz) + push + ROUNDING_ERROR
    if (Math.hypot(dx, dz) > fastest || Math.abs(dy) > MAX_BLOCKS_PER_MOVE) return 'speed'
    if (Math.max(Math.abs(to.x), Math.abs(to.z)) >= EDGE_BLOCKS) return 'collision'
    const { collider } = world.boatPhysics
    let highest = trial.footing === 'water' ? trial.waterLevel - trial.y : 0
    if (trial.footing === 'air') {
      collider.move(trial, 0, -FALLING_SPEED, 0)
      highest = collider.dy
    }
    if (dy > highest + ROUNDING_ERROR) return 'floating'
    trial.vx = dx
    trial.vy = dy
    trial.vz = dz
    world.boatPhysics.move(trial)
    const error = Math.abs(trial.x - to.x) + Math.abs(trial.y - to.y) + Math.abs(trial.z - to.z)
    return error > ROUNDING_ERROR ? 'collision' : undefined
  }

  #landing(hull: BoatHull): Point {
    const { world, body } = this.#player
    const deck = { x: hull.x, y: hull.y + hull.height, z: hull.z }
    const ahead = gaze({ yaw: body.yaw, pitch: 0 })
    const clearance = hull.halfWidth * Math.SQRT2 + body.halfWidth
    const side = along(deck, ahead, clearance / Math.max(Math.abs(ahead.x), Math.abs(ahead.z)))
    const block = blockAround(side)
    if (world.flagsAt({ ...block, y: block.y - 1 }) & WATER) return deck
    const topAt = (y: number) => blocks.top[world.stateAt({ ...block, y })] ?? Number.NaN
    for (const y of [block.y, block.y - 1]) {
      const floor = topAt(y) || topAt(y - 1) - 1
      if (!(floor >= 0 && floor < 1)) continue
      const spot = { ...side, y: y + floor }
      if (world.physics.collider.fits({ ...body, ...spot, height: STANDING_HEIGHT })) return spot
    }
    return deck
  }
}

function seatOf({ x, y, z }: Point): Point {
  return { x, y: y + SEAT_HEIGHT, z }
}
