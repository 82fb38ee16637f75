// A primitive is written as a generator that yields once for each tick.
import type { Activity } from '../activities/activity.ts'

/** If it holds after the tick, the action is done, and spends no further tick on finding out. */
export type Proof = () => boolean
export type Script<Result = void> = Generator<Proof | undefined, Result>

/** How long a server has to answer a click. */
const ANSWER_TICKS = 60

/** An action cannot be done. The message is the reason that the user reads. */
export class Setback extends Error {}

export class Scripted implements Activity<'done' | 'failed' | 'late'> {
  reason = ''
  readonly #script: Script
  readonly #late: () => boolean
  #ended: 'done' | 'failed' | undefined
  #proof: Proof | undefined

  constructor(script: Script, late: () => boolean) {
    this.#script = script
    this.#late = late
  }

  steer(): void {
    try {
      const step = this.#script.next()
      this.#proof = step.value ?? undefined
      if (step.done) this.#ended = 'done'
    } catch (error) {
      if (!(error instanceof Setback)) throw error
      this.#ended = 'failed'
      this.reason = error.message
    }
  }

  outcome(): 'done' | 'failed' | 'late' | undefined {
    return this.#ended ?? (this.#proof?.() ? 'done' : this.#late() ? 'late' : undefined)
  }

  stop(): void {
    this.#script.return()
  }
}

/** Wait for the server, and fail with the complaint if it does not answer. */
export function* answer(given: () => boolean, complaint: string): Script {
  for (let ticks = 0; !given(); ticks++) {
    if (ticks === ANSWER_TICKS) throw new Setback(complaint)
    yield
  }
}

export function* pause(ticks: number): Script {
  for (let left = ticks; left > 0; left--) yield
}
