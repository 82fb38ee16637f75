// Lockstep bots that share a world. They tick together, so an action's first tick depends on
// the order of the calls and never on their timing.
import type { Lockstep } from './lockstep.ts'

export class Crew {
  readonly members = new Set<Lockstep>()
  #holds = 0
  #running: Promise<void> | undefined

  get isEmpty(): boolean {
    return this.members.size === 0 && this.#holds === 0
  }

  /** Tick for as long as someone has an action and nobody is deciding on one. */
  wake(): void {
    if (this.#running || !this.#due()) return
    this.#running = this.#run().then(() => {
      this.#running = undefined
      this.wake()
    })
  }

  /** Resolves once no tick is under way. None starts until `release`. */
  async hold(): Promise<void> {
    this.#holds++
    await this.#running
  }

  release(): void {
    this.#holds--
    this.wake()
  }

  #due(): boolean {
    const members = [...this.members]
    const paced = members.some(({ setsPace }) => setsPace)
    const deciding = members.some((it) => it.active && !it.busy && (it.setsPace || !paced))
    return this.#holds === 0 && !deciding && members.some(({ busy }) => busy)
  }

  async #run(): Promise<void> {
    while (this.#due()) {
      const members = [...this.members]
      await Promise.all(members.map((member) => member.tick()))
      for (const member of members) member.review()
    }
  }
}
