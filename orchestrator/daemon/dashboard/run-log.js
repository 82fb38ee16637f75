// The latest events of one run at or above a level, fetched a page at a time.
import { call } from './api.js'

const MOST_LINES = 2000

export class RunLog {
  lines = []
  /** How many lines there have been, and whether the run's earlier ones were never fetched. */
  total = 0
  startsLate = false
  #path
  #after
  #asking = false

  constructor(runPath, level, after) {
    this.#path = `${runPath}/log?level=${level}`
    this.#after = after
  }

  async catchUp(onEvents) {
    if (this.#asking) return
    this.#asking = true
    try {
      for (let more = true; more; ) {
        const page = await call(`${this.#path}&after=${this.#after}`)
        if (this.#after === 'recent') this.startsLate = page.start > 0
        const lines = page.events.filter(({ level }) => level !== 'debug')
        this.lines = [...this.lines, ...lines].slice(-MOST_LINES)
        this.total += lines.length
        this.#after = page.after
        more = page.more
        if (page.events.length) onEvents(page.events)
      }
    } finally {
      this.#asking = false
    }
  }
}
