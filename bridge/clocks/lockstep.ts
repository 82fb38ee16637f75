// The bot's side of the protocol in game/clock.ts. When it waits depends on the game's state
// alone, so the same calls give the same trail at any load.
import type { Link } from '../body/link.ts'
import { CLOCK_CHANNEL, decodeAnswer } from '../game/clock.ts'
import type { Clock, Ticker } from './clock.ts'
import type { Crew } from './crew.ts'

const MAX_BATCH_TICKS = 20
const QUESTION = { channel: CLOCK_CHANNEL, data: Buffer.alloc(0) }

export class Lockstep implements Clock {
  /** The crew waits whenever this bot has no action. */
  attended = false
  readonly #link: Link
  readonly #ticker: Ticker
  #alone = false
  #running = false
  #batch = 0
  #crew: Crew | undefined
  readonly #asking: (() => void)[] = []

  constructor(link: Link, ticker: Ticker) {
    this.#link = link
    this.#ticker = ticker
    link.client.on('custom_payload', ({ channel, data }) => {
      if (channel !== CLOCK_CHANNEL) return
      this.#alone = decodeAnswer(data).alone
      this.#asking.shift()?.()
    })
    link.lost.catch(() => {
      this.#crew?.members.delete(this)
      for (const answered of this.#asking.splice(0)) answered()
      this.#crew?.wake()
    })
  }

  get busy(): boolean {
    return this.#ticker.busy
  }

  enlist(crew: Crew): void {
    this.#crew = crew
    crew.members.add(this)
  }

  wake(): void {
    if (this.#crew) this.#crew.wake()
    else if (!this.#running) void this.#run()
  }

  /** An answer comes after all the chunks that there are, so there is none left to wait for. */
  async settle(placed: () => boolean): Promise<void> {
    while (!placed()) await new Promise((moved) => this.#link.client.once('position', moved))
    await this.#sync()
  }

  /** Run one tick. Gives the server's answer to wait for, unless the batch goes on. */
  tick(): Promise<void> | undefined {
    const ticker = this.#ticker
    try {
      this.#link.gather()
      ticker.act()
      // The world waits for the dead too.
      if (ticker.health <= 0) this.#link.client.write('flying', { onGround: true })
      const lone = this.#alone && (this.#crew?.members.size ?? 1) === 1
      if (lone && ++this.#batch < MAX_BATCH_TICKS && !ticker.needsAnswer()) return undefined
      return this.#sync()
    } catch (error) {
      this.#link.fail(error)
      return Promise.resolve()
    }
  }

  review(): void {
    try {
      this.#link.check()
      this.#ticker.review()
    } catch (error) {
      this.#link.fail(error)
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
    this.#link.check()
    this.#batch = 0
    this.#link.client.write('custom_payload', QUESTION)
    return new Promise((answered) => this.#asking.push(answered))
  }
}
