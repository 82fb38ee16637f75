// The bot's side of the protocol in game/clock.ts. When it waits depends on the game's state
// alone, so the same calls give the same trail at any load.
import type { Link } from '../body/link.ts'
import { CLOCK_CHANNEL, decodeAnswer } from '../game/clock.ts'
import type { Clock, Ticker } from './clock.ts'

const MAX_BATCH_TICKS = 20
const QUESTION = { channel: CLOCK_CHANNEL, data: Buffer.alloc(0) }

export class Lockstep implements Clock {
  readonly #link: Link
  readonly #ticker: Ticker
  #alone = false
  #running = false
  #answered = () => {}

  constructor(link: Link, ticker: Ticker) {
    this.#link = link
    this.#ticker = ticker
    link.client.on('custom_payload', ({ channel, data }) => {
      if (channel !== CLOCK_CHANNEL) return
      this.#alone = decodeAnswer(data).alone
      this.#answered()
    })
  }

  wake(): void {
    if (!this.#running) this.#run().catch((error) => this.#link.fail(error))
  }

  /** An answer comes after all the chunks that there are, so there is none left to wait for. */
  async settle(placed: () => boolean): Promise<void> {
    while (!placed()) await new Promise((moved) => this.#link.client.once('position', moved))
    await this.#sync()
  }

  async #run(): Promise<void> {
    const ticker = this.#ticker
    this.#running = true
    for (let batch = 1; ticker.busy; batch++) {
      this.#link.gather()
      ticker.act()
      if (!this.#alone || batch === MAX_BATCH_TICKS || ticker.needsAnswer()) {
        await this.#sync()
        batch = 0
      }
      ticker.review()
    }
    this.#running = false
  }

  #sync(): Promise<void> {
    this.#link.client.write('custom_payload', QUESTION)
    return new Promise((resolve) => {
      this.#answered = resolve
    })
  }
}
