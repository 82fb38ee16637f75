// When a bot on foot should launch its boat.
import type { Body } from '../body/body.ts'
import type { Waypoint } from '../movers/mover.ts'
import { berth } from './boarding.ts'
import { blocksBetween, type Spot, type Waters } from './waters.ts'

const PROBES = [
  [0, 0],
  [3, 0],
  [-3, 0],
  [0, 3],
  [0, -3],
  [2, 2],
  [2, -2],
  [-2, 2],
  [-2, -2],
]
const DEEPEST_BLOCKS = 3
/** A plan is good for so far: one with no launch in it, and one with a launch. */
const FRESH_BLOCKS = { dry: 10, wet: 4 }
const NEAR_BLOCKS = 5
/** The boat is put down facing the stage that comes so long after the launch. */
const AHEAD_STAGES = 8

/** Each launch for a waypoint must be so much nearer to it than the last, which rules out loops. */
const GAIN_BLOCKS = 6
/** The game lets nobody into a vehicle for so long after leaving one. */
const BOARDING_TICKS = 60

export class Slipway {
  readonly #body: Body
  readonly #waters: Waters
  #plan: { goal: Waypoint; from: Spot; launch?: Spot; toward?: Spot } | undefined
  #last: { goal: Waypoint; blocks: number } | undefined
  #openTick = 0

  constructor(body: Body, waters: Waters) {
    this.#body = body
    this.#waters = waters
  }

  /** Stay on foot for the next stretch. */
  pass(goal: Waypoint): void {
    const { x, z } = this.#body.player
    this.#plan = { goal, from: { x, z } }
  }

  launched(goal: Waypoint): void {
    this.#last = { goal, blocks: blocksBetween(this.#body.player, goal) }
  }

  landed(): void {
    this.#openTick = this.#body.tick + BOARDING_TICKS
  }

  /** The place to launch toward, if now is the time. */
  due([goal, onward]: readonly Waypoint[]): Spot | undefined {
    const { player, tick } = this.#body
    if (tick < this.#openTick) return undefined
    const waters = this.#waters
    const last = this.#last
    if (last?.goal === goal && blocksBetween(player, goal) > last.blocks - GAIN_BLOCKS)
      return undefined
    let plan = this.#plan
    const fresh = plan?.launch ? FRESH_BLOCKS.wet : FRESH_BLOCKS.dry
    if (plan?.goal !== goal || blocksBetween(player, plan.from) > fresh) {
      const level = this.#waterLevel()
      if (level === undefined) return undefined
      waters.centre(player, level)
      const stages = waters.plan(false, goal, onward !== undefined)
      const first = stages.findIndex(({ afloat }) => afloat)
      const toward = stages[Math.min(first + AHEAD_STAGES, stages.length - 1)]
      plan = this.#plan = {
        goal,
        from: { x: player.x, z: player.z },
        launch: stages[first],
        toward,
      }
    }
    const { launch, toward } = plan
    if (!launch || !toward || blocksBetween(player, launch) > NEAR_BLOCKS) return undefined
    // A swimmer's eyes are too low to aim with until it stops.
    return player.inWater || berth(this.#body, waters, toward) ? toward : undefined
  }

  #waterLevel(): number | undefined {
    const { player } = this.#body
    const [x, feet, z] = [Math.floor(player.x), Math.floor(player.y), Math.floor(player.z)]
    for (let y = feet + 1; y >= feet - DEEPEST_BLOCKS; y--) {
      for (const [dx, dz] of PROBES) if (this.#waters.isSurface(x + dx, y, z + dz)) return y
    }
    return undefined
  }
}
