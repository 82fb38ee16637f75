// A boat in the world. Empty, it drifts; with a rower, that player's client says where it goes.
import { LIQUID, SOLID } from '../../../bridge/game/blocks.ts'
import { Boat as BoatHull } from '../../../bridge/game/boat.ts'
import { type Cell, nameOf, stackOf } from '../items/stack.ts'
import type { Point } from '../net/packets.ts'
import type { Player } from '../player/player.ts'
import { blockOf } from '../terrain/registry.ts'
import { breakBlock } from '../world/building.ts'
import { VOID_Y } from '../world/limits.ts'
import { along, gaze, trace } from '../world/ray.ts'
import type { World } from '../world/world.ts'
import { Entity, touches } from './entity.ts'
import type { Blow } from './harm.ts'
import { scatter } from './item.ts'

/** In the order of the protocol's numbers. */
export const BOAT_ITEMS = [
  ...['oak', 'spruce', 'birch', 'jungle', 'acacia', 'cherry', 'dark_oak', 'mangrove'].map(
    (wood) => `${wood}_boat`,
  ),
  'bamboo_raft',
]
const LAUNCH_REACH_BLOCKS = 5
/** In half hearts. A boat mends a tenth of one each tick. */
const STRENGTH = 4
const MENDING = 0.1
const CAPSIZE_TICKS = 60
const ATTENTION_BLOCKS = 8

export class Boat extends Entity<BoatHull> {
  readonly #item: string
  #rower: Player | undefined
  #damage = 0
  #sunkTicks = 0

  constructor(world: World, { x, y, z }: Point, item: string) {
    super(world, 'boat', new BoatHull())
    this.body.place(x, y, z)
    this.#item = item
    this.appearance.set('type', 'int', BOAT_ITEMS.indexOf(item))
    this.attentionBlocks = ATTENTION_BLOCKS
  }

  get rower(): Player | undefined {
    return this.#rower
  }

  /** For `Riding`, which moves the player in and out. */
  seat(rower: Player | undefined): void {
    this.#rower = this.appearance.mover = rower
    this.attentionBlocks = rower ? 0 : ATTENTION_BLOCKS
    this.body.place(this.body.x, this.body.y, this.body.z)
    this.appearance.forgetPlace()
    const passengers = rower ? [rower.id] : []
    this.appearance.state('passengers', rower, () => ['set_passengers', { passengers }])
  }

  tick(): void {
    const { body, world } = this
    if (!this.#rower) world.boatPhysics.step(body)
    this.#damage = Math.max(0, this.#damage - MENDING)
    const sunk = body.footing === 'sunk' || body.footing === 'under_stream'
    this.#sunkTicks = sunk ? this.#sunkTicks + 1 : 0
    if (this.#sunkTicks >= CAPSIZE_TICKS) this.#rower?.riding.dismount()
    if (body.y < VOID_Y) this.hurt({ cause: 'outOfWorld', amount: Number.POSITIVE_INFINITY })
    this.#crushLilyPads()
  }

  override use(player: Player): void {
    const free = !this.#rower && this.#sunkTicks === 0
    if (free && !player.body.sneaking) player.riding.mount(this)
  }

  hurt({ cause, amount, by }: Blow): boolean {
    const { world } = this
    const creative = by?.appearance.owner?.gameMode === 'creative'
    this.#damage += amount
    if (this.#damage <= STRENGTH && !creative) return true
    this.#rower?.riding.dismount()
    this.gone = true
    if (!creative && cause !== 'genericKill' && world.rules.doEntityDrops) {
      scatter(world, this.body, [stackOf(this.#item)])
    }
    return true
  }

  #crushLilyPads(): void {
    const { body, world } = this
    const y = Math.floor(body.y + body.height)
    for (let x = Math.floor(body.x - body.halfWidth); x < body.x + body.halfWidth; x++) {
      for (let z = Math.floor(body.z - body.halfWidth); z < body.z + body.halfWidth; z++) {
        const place = { x, y, z }
        if (world.flagsAt(place) & SOLID && blockOf(world.stateAt(place))?.name === 'lily_pad') {
          breakBlock(world, place)
        }
      }
    }
  }
}

/** Put the boat that a hand holds where the player looks, if it fits there. */
export function launch({ world, body, avatar, gameMode }: Player, hand: Cell): void {
  const { eyes } = avatar
  const spot = trace(world, eyes, along(eyes, gaze(body), LAUNCH_REACH_BLOCKS), LIQUID)
  if (!spot) return
  const boat = new Boat(world, spot, nameOf(hand.stack))
  boat.body.yaw = body.yaw
  const crowded = world.entities.active.some(
    (other) => other.bulky && touches(other.body, boat.body),
  )
  if (crowded || !world.boatPhysics.collider.fits(boat.body)) return
  world.entities.add(boat)
  if (gameMode !== 'creative') hand.take(1)
}
