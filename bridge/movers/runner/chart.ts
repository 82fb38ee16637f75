import type { Player } from '../../game/player.ts'
import type { Rider, Waypoint } from '../mover.ts'
import { Costs, PACE } from './costs.ts'
import { Field } from './field.ts'
import type { Setbacks } from './setbacks.ts'
import { DEEP_WATER, LAND, NONE, PERIL, RADIUS, SIDE, Survey } from './survey.ts'

/** Ticks per block over whatever lies beyond the survey. */
const FAR_PACE = 3.4
/** What a block of height is worth at the survey's edge: it is one that need not be climbed. */
const HEIGHT_TICKS = 1.5
/** What a block under the roof of a cave costs there. */
const BURIED_TICKS = 12
/** A plan is good for this many blocks. */
const FRESH_BLOCKS = 44
const RIM_GAIN_BLOCKS = 16
const SPARE_TICKS = 40
/** No goal is worth this much less than the straight line to the waypoint. */
const GOAL_SPREAD_TICKS = 1000

interface Effort {
  /** How many blocks longer than the straight line a way may be. */
  detour: number
  /** Whether to look into caves and at long digs. */
  underground: boolean
  /** Whether the edge of the loaded chunks will do as a goal. */
  frontier: boolean
  /** A way slower than this, in ticks per block, calls for the next effort. */
  slowestPace: number
}

const EFFORTS: readonly Effort[] = [
  { detour: 12, underground: false, frontier: false, slowestPace: 6 },
  { detour: RADIUS, underground: false, frontier: false, slowestPace: 14 },
  { detour: 2 * RADIUS, underground: true, frontier: false, slowestPace: Infinity },
  { detour: 2 * RADIUS, underground: true, frontier: true, slowestPace: Infinity },
]

/** A plan over the ground round the bot: the ticks to the waypoint from any place, and the way. */
export class Chart {
  readonly survey: Survey
  readonly field: Field
  readonly costs: Costs
  goal: Waypoint = { x: 0, z: 0, tolerance: 0 }
  /** Set by `locate`: the ticks to go, and the offset to a point along the way. */
  ticks = 0.0
  aimX = 0.0
  aimZ = 0.0
  private onward: Waypoint | undefined
  private readonly player: Player
  private readonly setbacks: Setbacks

  constructor(rider: Rider, setbacks: Setbacks) {
    this.player = rider.player
    this.setbacks = setbacks
    this.survey = new Survey(rider.grid, rider.blocks)
    this.costs = new Costs(rider, this.survey)
    this.field = new Field(this.survey, this.costs)
  }

  /**
   * Time for a new plan. A way that leads aside or back is followed until it has gained ground:
   * before a wide obstacle, fresh plans would send the bot to and fro.
   */
  get stale(): boolean {
    if (!this.goalBeyond) return false
    const { goal, player } = this
    const out = this.fromCentre(player)
    const gain = this.fromCentre(goal) - Math.hypot(goal.x - player.x, goal.z - player.z)
    return (out > FRESH_BLOCKS && gain > 0.6 * FRESH_BLOCKS) || (out > RADIUS - 8 && gain > 0)
  }

  /** Whether the loaded chunks end within a few blocks toward the waypoint. */
  get atFrontier(): boolean {
    const { survey, player, goal } = this
    const share = 6 / Math.max(6, this.fromCentre(goal))
    const x = player.x + share * (goal.x - player.x)
    return !survey.isLoaded(survey.columnAt(x, player.z + share * (goal.z - player.z)))
  }

  private get goalBeyond(): boolean {
    return this.fromCentre(this.goal) > RADIUS - 3
  }

  private fromCentre({ x, z }: { x: number; z: number }): number {
    return Math.hypot(x - this.survey.west - RADIUS - 1.5, z - this.survey.north - RADIUS - 1.5)
  }

  /** Plan from where the bot is, looking harder until a way is found. Says whether one was. */
  draw([goal, onward]: readonly Waypoint[], maxDrop: number): boolean {
    this.goal = goal
    this.onward = onward
    const straight = Math.min(RADIUS, Math.hypot(goal.x - this.player.x, goal.z - this.player.z))
    for (const effort of EFFORTS) {
      this.costs.refresh(maxDrop, effort.underground)
      const limit = SPARE_TICKS + effort.slowestPace * straight
      if (this.attempt(effort) && this.ticksToEnd() < limit) return true
    }
    return false
  }

  /** Whether the bot is somewhere that a plan can start from. Discards the plan. */
  hasFooting(): boolean {
    this.survey.begin(this.player, true)
    this.field.begin(0)
    return this.footholdOf(this.player, false) !== NONE
  }

  private ticksToEnd(): number {
    const { next, ticks } = this.field
    const start = this.locate(this.player)
    let end = start
    while (next[end] !== NONE) end = next[end]
    return ticks[start] - ticks[end]
  }

  arrived(player: Player): boolean {
    const { x, z, tolerance } = this.goal
    return (player.x - x) ** 2 + (player.z - z) ** 2 <= tolerance * tolerance
  }

  /** The ticks from a point of arrival to the waypoint after this one. */
  ticksOnward(x: number, z: number): number {
    return this.onward ? PACE[LAND] * Math.hypot(this.onward.x - x, this.onward.z - z) : 0
  }

  /** The planned foothold that a player is on or above, or `NONE`. */
  locate(player: Player): number {
    const { survey, field } = this
    const foothold = this.footholdOf(player, true)
    if (foothold === NONE) return NONE
    const column = survey.column[foothold]
    const wayX = field.aim[2 * foothold]
    const wayZ = field.aim[2 * foothold + 1]
    this.aimX = survey.xOf(column) + 0.5 + wayX - player.x
    this.aimZ = survey.zOf(column) + 0.5 + wayZ - player.z
    const farther =
      Math.sqrt(this.aimX ** 2 + this.aimZ ** 2) - Math.sqrt(wayX * wayX + wayZ * wayZ)
    this.ticks = field.ticks[foothold] + farther * PACE[Math.min(survey.kind[foothold], DEEP_WATER)]
    return foothold
  }

  /** A player on an edge stands on a block that is not under the middle of the hitbox. */
  private footholdOf(player: Player, planned: boolean): number {
    const { survey, field } = this
    let best = NONE
    for (let corner = -1; corner < 4; corner++) {
      const reach = corner < 0 ? 0 : player.halfWidth - 1e-6
      const x = corner & 1 ? player.x + reach : player.x - reach
      const column = survey.columnAt(x, corner & 2 ? player.z + reach : player.z - reach)
      if (!planned) field.reveal(column)
      const foothold = survey.under(column, player.y)
      if (foothold === NONE || (planned && !field.settled[foothold])) continue
      if (corner < 0 && (!player.onGround || player.y - survey.floor[foothold] < 0.6))
        return foothold
      if (best === NONE || survey.floor[foothold] > survey.floor[best]) best = foothold
    }
    return best
  }

  private attempt(effort: Effort): boolean {
    const { survey, field, player, goal } = this
    survey.begin(player, effort.underground)
    const beyond = FAR_PACE * this.fromCentre(goal)
    field.begin((this.goalBeyond ? beyond : this.ticksOnward(goal.x, goal.z)) - GOAL_SPREAD_TICKS)
    const start = this.footholdOf(player, false)
    if (start === NONE) return false
    this.setbacks.mark(survey, field.tolls)
    this.layOut(effort)
    return field.spread(start)
  }

  /** Open an ellipse between the bot and the waypoint, and put goals where it meets the edge. */
  private layOut({ detour, frontier }: Effort): void {
    const { survey, field, goal, goalBeyond } = this
    const distance = this.fromCentre(goal)
    const goalColumn = survey.columnAt(goal.x, goal.z)
    const onward = goalBeyond ? 0 : this.ticksOnward(goal.x, goal.z)
    field.open.fill(0)
    for (let south = 1; south < SIDE - 1; south++) {
      const z = survey.north + south + 0.5
      for (let east = 1; east < SIDE - 1; east++) {
        const x = survey.west + east + 0.5
        const out = Math.sqrt((east - RADIUS - 1) ** 2 + (south - RADIUS - 1) ** 2)
        const left = Math.sqrt((goal.x - x) ** 2 + (goal.z - z) ** 2)
        if (out > RADIUS || out + left > distance + detour) continue
        const column = south * SIDE + east
        field.open[column] = 1
        const arrives = left <= goal.tolerance || column === goalColumn
        const onRim = goalBeyond && out > RADIUS - 1.5 && left < distance - RIM_GAIN_BLOCKS
        if (arrives && !goalBeyond) this.addGoals(column, this.ticksOnward(x, z), false)
        else if (arrives || onRim) this.addGoals(column, FAR_PACE * left, true)
        else if (frontier && left < distance - 2 && this.onFrontier(column)) {
          this.addGoals(column, FAR_PACE * left + onward, true)
        }
      }
    }
  }

  private onFrontier(column: number): boolean {
    return [1, -1, SIDE, -SIDE].some((step) => !this.survey.isLoaded(column + step))
  }

  private addGoals(column: number, ticks: number, midway: boolean): void {
    const { survey, field, goal } = this
    const aimX = goal.x - survey.xOf(column) - 0.5
    const aimZ = goal.z - survey.zOf(column) - 0.5
    const scale = Math.min(1, 2 / Math.hypot(aimX, aimZ))
    field.reveal(column)
    for (let i = survey.first[column]; i < survey.end[column]; i++) {
      if (survey.kind[i] === PERIL) continue
      const depth = survey.floor[survey.first[column]] - survey.floor[i]
      const roofed = survey.underRock(i) ? BURIED_TICKS * depth : 0
      const height = HEIGHT_TICKS * (this.player.y - survey.floor[i])
      field.addGoal(i, midway ? ticks + roofed + height : ticks, aimX * scale, aimZ * scale)
    }
  }
}
