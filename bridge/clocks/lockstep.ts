// The bot's side of the protocol in game/clock.ts. When it waits depends on the game's state
// alone, so the same calls give the same trail at any load.

import { CLOCK_CHANNEL, decodeAnswer, MAX_BATCH_TICKS } from '../game/clock.ts'
import type { ServerConnection } from '../net/connection.ts'
import type { Clock, Ticker } from './clock.ts'
import type { Crew } from './crew.ts'

const SYNC_REQUEST = { channel: CLOCK_CHANNEL, data: Buffer.alloc(0) }

export class Lockstep implements Clock {
  /** The crew waits whenever this bot has no action. */
  active = false
  /** The crew waits for no bot without this, if any has it. */
  setsPace = false
  readonly #connection: ServerConnection
  readonly #ticker: Ticker
  #batchLimit = 1
  #running = false
  #batch = 0
  #crew: Crew | undefined
  readonly #awaitingAnswer: (() => void)[] = []

  constructor(connection: ServerConnection, ticker: Ticker) {
    this.#connection = connection
    this.#ticker = ticker
    connection.client.on('custom_payload', ({ channel, data }) => {
      if (channel !== CLOCK_CHANNEL) return
      const { alone, quietTicks = 1 } = decodeAnswer(data)
      this.#batchLimit = alone ? MAX_BATCH_TICKS : quietTicks
      this.#awaitingAnswer.shift()?.()
    })
    connection.lost.catch(() => {
      this.#crew?.members.delete(this)
      for (const answered of this.#awaitingAnswer.splice(0)) answered()
      this.#crew?.wake()
    })
  }

  get busy(): boolean {
    return this.#ticker.busy
  }

  joinCrew(crew: Crew): void {
    this.#crew = crew
    crew.members.add(this)
  }

  wake(): void {
    if (this.#crew) this.#crew.wake()
    else if (!this.#running) void this.#run()
  }

  /** An answer comes after all the chunks that there are, so there is none left to wait for. */
  async settle(placed: () => boolean): Promise<void> {
    while (!placed()) await new Promise((moved) => this.#connection.client.once('position', moved))
    await this.#sync()
  }

  /** Run one tick. Gives the server's answer to wait for, unless the batch goes on. */
  tick(): Promise<void> | undefined {
    const ticker = this.#ticker
    try {
      this.#connection.gather()
      ticker.act()
      // The server waits for a dead bot's ticks too.
      if (ticker.health <= 0) this.#connection.client.write('flying', { onGround: true })
      const alone = (this.#crew?.members.size ?? 1) === 1
      if (alone && ++this.#batch < this.#batchLimit && !ticker.needsAnswer()) return undefined
      return this.#sync()
    } catch (error) {
      this.#connection.fail(error)
      return Promise.resolve()
    }
  }

  review(): void {
    try {
      this.#connection.check()
      this.#ticker.review()
    } catch (error) {
      this.#connection.fail(error)
    }
  }

  async #run(): Promise<void> {
    this.#running = true
    while (this.busy) {
      const answer = this.tick()
      if (answer) await answer
      this.review()
    }
    this.#running = false
  }

  #sync(): Promise<void> {
    this.#connection.check()
    this.#batch = 0
    this.#connection.client.write('custom_payload', SYNC_REQUEST)
    return new Promise((answered) => this.#awaitingAnswer.push(answered))
  }
}
