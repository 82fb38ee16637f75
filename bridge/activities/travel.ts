// Passing waypoints. The mover only steers: arrival is judged here by position, and deadlines by
// the game clock.
import type { Body } from '../body/body.ts'
import type { Move, Waypoint } from '../messages.ts'
import type { Mover } from '../movers/mover.ts'
import type { Activity } from './activity.ts'

type Traveller = Pick<Body, 'player' | 'time' | 'biome'>

export class Travel implements Activity<'arrived' | 'stuck'> {
  readonly #body: Traveller
  readonly #mover: Mover
  readonly #untilBiome: string | null
  #ahead: Waypoint[]
  #deadline: number | undefined
  #gaveUp = false

  constructor(body: Traveller, mover: Mover, { waypoints, until_biome }: Omit<Move, 'bot'>) {
    this.#body = body
    this.#mover = mover
    this.#ahead = waypoints
    this.#untilBiome = until_biome
  }

  steer(): void {
    const next = this.#ahead.findIndex(this.#unreached)
    if (next < 0) return
    if (next > 0 || this.#deadline === undefined) {
      this.#ahead = this.#ahead.slice(next)
      this.#deadline = this.#body.time + this.#ahead[0].limit_ticks
      this.#mover.follow(this.#ahead)
    }
    this.#gaveUp = !this.#mover.steer()
  }

  outcome(): 'arrived' | 'stuck' | undefined {
    const next = this.#ahead.findIndex(this.#unreached)
    if (next < 0 || this.#deadline === undefined) return 'arrived'
    if (this.#untilBiome !== null && this.#body.biome === this.#untilBiome) return 'arrived'
    if (next === 0 && (this.#gaveUp || this.#body.time >= this.#deadline)) return 'stuck'
    return undefined
  }

  stop(): void {
    this.#mover.stop()
  }

  readonly #unreached = ({ x, z, tolerance }: Waypoint): boolean => {
    const { player } = this.#body
    return (player.x - x) ** 2 + (player.z - z) ** 2 > tolerance ** 2
  }
}
