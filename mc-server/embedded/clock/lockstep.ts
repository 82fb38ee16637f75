// The server's side of bridge/game/clock.ts: a world ticks when all of its bots have.
import { CLOCK_CHANNEL, encodeAnswer } from '../../../bridge/game/clock.ts'
import { encode, isMove, type Packet } from '../net/packets.ts'
import { applyInput, isPrivate } from '../player/inputs.ts'
import type { Player } from '../player/player.ts'
import type { World } from '../world/world.ts'
import type { Clock } from './clock.ts'

const MAX_HELD_PACKETS = 100_000
const [ANSWER_IN_COMPANY, ANSWER_ALONE] = [false, true].map((alone) =>
  encode('custom_payload', { channel: CLOCK_CHANNEL, data: encodeAnswer({ alone }) }),
)

/** One bot's packets that have not applied yet, with null after each that ends a tick. */
class Inbox {
  /** The bot has sent its clock message, and has had no answer. */
  waiting = false
  ticks = 0
  #packets: (Packet | null)[] = []
  #next = 0
  #answersTeleport = false

  hold(packet: Packet): void {
    if (this.waiting) throw new Error('a packet came before the answer to the clock message')
    if (this.#packets.push(packet) > MAX_HELD_PACKETS) {
      throw new Error('too many packets without a clock message')
    }
    if (packet.name === 'teleport_confirm') this.#answersTeleport = true
    if (!isMove(packet)) return
    if (this.#answersTeleport) {
      this.#answersTeleport = false
    } else {
      this.#packets.push(null)
      this.ticks++
    }
  }

  applyTick(player: Player): void {
    for (let packet = this.#packets[this.#next++]; packet; packet = this.#packets[this.#next++]) {
      applyInput(player, packet)
    }
    this.ticks--
  }

  /**
   * Apply the packets after the last tick. In company, one that others could notice waits for the
   * next tick, or its order among theirs would depend on the load.
   */
  applyRest(player: Player, alone: boolean): void {
    const packets = this.#packets as Packet[]
    while (this.#next < packets.length && (alone || isPrivate(packets[this.#next]))) {
      applyInput(player, packets[this.#next++])
    }
    this.#packets = packets.slice(this.#next)
    this.#next = 0
  }
}

export class Lockstep implements Clock {
  readonly #world: World
  readonly #inboxes = new Map<Player, Inbox>()
  #paused = false

  constructor(world: World) {
    this.#world = world
  }

  receive(player: Player, packet: Packet): void {
    const inbox = this.#inboxes.get(player) ?? new Inbox()
    this.#inboxes.set(player, inbox)
    if (packet.name === 'custom_payload' && packet.params.channel === CLOCK_CHANNEL) {
      inbox.waiting = true
      this.#advance()
    } else {
      inbox.hold(packet)
    }
  }

  forget(player: Player): void {
    this.#inboxes.delete(player)
    // A player may leave in the middle of a tick.
    queueMicrotask(() => this.#advance())
  }

  stop(): void {
    this.#inboxes.clear()
  }

  #advance(): void {
    const world = this.#world
    while (!this.#awaitsChunks() && this.#answerFinished() && this.#allHaveTicked()) {
      for (const player of world.players) this.#inboxes.get(player)?.applyTick(player)
      world.tick()
    }
  }

  /** If so, the clock goes on by itself when they have come. */
  #awaitsChunks(): boolean {
    if (this.#paused) return true
    const loading = this.#world.followViews()
    if (!loading) return false
    this.#paused = true
    void loading.then(() => {
      this.#paused = false
      this.#advance()
    })
    return true
  }

  /** Answer the bots whose ticks have all run. False if one must first get more chunks. */
  #answerFinished(): boolean {
    const { players, alone } = this.#world
    for (const player of players) {
      const inbox = this.#inboxes.get(player)
      if (!inbox?.waiting || inbox.ticks > 0) continue
      inbox.applyRest(player, alone)
      if (this.#awaitsChunks()) return false
      inbox.waiting = false
      player.flush(alone ? ANSWER_ALONE : ANSWER_IN_COMPANY)
    }
    return true
  }

  #allHaveTicked(): boolean {
    const { players } = this.#world
    return players.length > 0 && players.every((player) => this.#inboxes.get(player)?.waiting)
  }
}
