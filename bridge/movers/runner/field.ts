import { type Costs, JUMP_HEIGHT, PACE } from './costs.ts'
import { BucketQueue } from './queue.ts'
import { LAND, MAX_FOOTHOLDS, NONE, PERIL, SHALLOWS, SIDE, type Survey } from './survey.ts'

/** The field is finished this many ticks beyond the bot, for rollouts that fall behind. */
const MARGIN_TICKS = 30
const SHORT_CROSSING = 5
const LONGEST_CROSSING = 10
const LOW_CEILING_PACE = 3.5
/** Each step along the way ahead counts this much less toward a foothold's aim. */
const FADE = 0.6
const STEPS = [1, -1, SIDE, -SIDE]

/**
 * The ticks from each foothold to the goal, by fast marching outward from the goal. Unlike a search
 * over grid moves, it prices every heading alike, so open ground is crossed in a straight line.
 */
export class Field {
  readonly ticks = new Float32Array(MAX_FOOTHOLDS)
  readonly settled = new Uint8Array(MAX_FOOTHOLDS)
  /** The foothold to go to next, or `NONE` at the goal. */
  readonly next = new Int32Array(MAX_FOOTHOLDS)
  /** Whether getting to `next` takes digging or building. */
  readonly laborious = new Uint8Array(MAX_FOOTHOLDS)
  /** From the middle of a foothold to a point a few blocks along the way: x, then z. */
  readonly aim = new Float32Array(2 * MAX_FOOTHOLDS)
  /** Which columns the field may spread into. The survey's outermost ones must stay closed. */
  readonly open = new Uint8Array(SIDE * SIDE)
  /** Extra ticks for entering a column where the bot has come to grief. */
  readonly tolls = new Uint16Array(SIDE * SIDE)
  /** The best neighbour along x and along z, and the ticks from entering it. */
  private readonly via = new Int32Array(2 * MAX_FOOTHOLDS)
  private readonly viaTicks = new Float32Array(2 * MAX_FOOTHOLDS)
  private readonly queue = new BucketQueue()
  private readonly survey: Survey
  private readonly costs: Costs
  private known = 0

  /** Whether to look for steps to dig under level ground, which is slow and seldom needed. */
  private stairs = false

  constructor(survey: Survey, costs: Costs) {
    this.survey = survey
    this.costs = costs
  }

  /** Start over. No goal will have fewer ticks than `lowest`. */
  begin(lowest: number): void {
    this.queue.clear(lowest)
    this.stairs = this.costs.tunnels && this.costs.scaffolding < LONGEST_CROSSING
    this.known = 0
  }

  /** Scan a column, and give its footholds no value yet. */
  reveal(column: number): void {
    this.survey.scan(column)
    for (; this.known < this.survey.count; this.known++) {
      const i = this.known
      this.ticks[i] = this.viaTicks[2 * i] = this.viaTicks[2 * i + 1] = Infinity
      this.settled[i] = this.laborious[i] = 0
    }
  }

  addGoal(foothold: number, ticks: number, aimX: number, aimZ: number): void {
    this.ticks[foothold] = ticks
    this.next[foothold] = NONE
    this.aim[2 * foothold] = aimX
    this.aim[2 * foothold + 1] = aimZ
    this.queue.push(foothold, ticks)
  }

  /** Spread from the goals until past the bot's foothold. Says whether it was reached. */
  spread(start: number): boolean {
    const { ticks, settled, survey } = this
    for (let to = this.queue.pop(); to >= 0; to = this.queue.pop()) {
      if (settled[to]) continue
      if (settled[start] && ticks[to] > ticks[start] + MARGIN_TICKS) break
      this.settle(to)
      for (let side = 0; side < 4; side++) {
        const column = survey.column[to] + STEPS[side]
        if (!this.open[column]) continue
        const level = this.stepFrom(column, to, side >> 1)
        if (!level || this.stairs) this.crossTo(to, STEPS[side])
      }
    }
    return settled[start] === 1
  }

  /** Offer `to` to a neighbouring column. Says whether that column is about level with it. */
  private stepFrom(column: number, to: number, axis: number): boolean {
    const { survey, ticks, viaTicks } = this
    if (survey.end[column] === NONE) this.reveal(column)
    const entered = ticks[to] + this.tolls[survey.column[to]]
    let level = false
    for (let from = survey.first[column]; from < survey.end[column]; from++) {
      if (
        Math.abs(survey.floor[from] - survey.floor[to]) <= JUMP_HEIGHT &&
        survey.kind[from] !== PERIL
      )
        level = true
      if (this.settled[from]) continue
      const total = entered + this.costs.step(from, to, ticks[from] - entered)
      if (total >= ticks[from]) continue
      const cramped = survey.kind[from] === LAND && survey.ceiling[from] - survey.floor[from] < 3
      const pace = cramped ? LOW_CEILING_PACE : PACE[survey.kind[from]]
      if (this.costs.laborious) this.offer(from, to, total + pace, 1)
      else if (total < viaTicks[2 * from + axis]) {
        viaTicks[2 * from + axis] = total
        this.via[2 * from + axis] = to
        // The eikonal update: a front that arrives along both axes arrives at an angle.
        const other = viaTicks[2 * from + 1 - axis]
        const lag = Math.abs(total - other)
        const arrival =
          lag < pace
            ? (total + other + Math.sqrt(2 * pace * pace - lag * lag)) / 2
            : Math.min(total, other) + pace
        this.offer(from, total <= other ? to : this.via[2 * from + 1 - axis], arrival, 0)
      }
    }
    return level
  }

  /** Offer `to` to the footholds across a gap or, when tunnels are wanted, behind a wall. */
  private crossTo(to: number, step: number): void {
    const { survey, ticks } = this
    if (survey.kind[to] >= SHALLOWS) return
    const { tunnels } = this.costs
    const longest = tunnels ? LONGEST_CROSSING : SHORT_CROSSING
    const floor = survey.floor[to]
    const entered = ticks[to] + this.tolls[survey.column[to]]
    let column = survey.column[to] + step
    for (let gap = 1; gap <= longest && this.open[column + step]; gap++) {
      if (!tunnels && survey.under(column, floor) === NONE) return
      column += step
      if (survey.end[column] === NONE) this.reveal(column)
      const walked = entered + (gap + 1) * PACE[LAND]
      let landed = false
      for (let from = survey.first[column]; from < survey.end[column]; from++) {
        const level = Math.abs(survey.floor[from] - floor) <= JUMP_HEIGHT
        landed ||= level
        if (this.settled[from] || walked >= ticks[from] || !(level || tunnels)) continue
        const total = walked + this.costs.crossing(from, to, gap, ticks[from] - walked)
        this.offer(from, to, total, +this.costs.laborious)
      }
      if (landed && !this.stairs) return
    }
  }

  private offer(from: number, to: number, ticks: number, laborious: number): void {
    if (ticks >= this.ticks[from]) return
    this.ticks[from] = ticks
    this.next[from] = to
    this.laborious[from] = laborious
    this.queue.push(from, ticks)
  }

  /** Fix a foothold's value, and blend its aim from those of the footholds that it leads to. */
  private settle(foothold: number): void {
    const { aim, via } = this
    const next = this.next[foothold]
    this.settled[foothold] = 1
    if (next === NONE) return
    const i = 2 * foothold
    aim[i] = aim[i + 1] = 0
    if (this.laborious[foothold]) return
    const alongX = Math.max(0, this.ticks[foothold] - this.viaTicks[i])
    const alongZ = Math.max(0, this.ticks[foothold] - this.viaTicks[i + 1])
    if (alongX > 0 && alongZ > 0 && (next === via[i] || next === via[i + 1])) {
      this.lean(foothold, via[i], alongX / (alongX + alongZ))
      this.lean(foothold, via[i + 1], alongZ / (alongX + alongZ))
    } else this.lean(foothold, next, 1)
  }

  private lean(from: number, to: number, weight: number): void {
    const { aim } = this
    const step = this.survey.column[to] - this.survey.column[from]
    const alongX = step > -SIDE && step < SIDE
    aim[2 * from] += weight * ((alongX ? step : 0) + FADE * aim[2 * to])
    aim[2 * from + 1] += weight * ((alongX ? 0 : step / SIDE) + FADE * aim[2 * to + 1])
  }
}
