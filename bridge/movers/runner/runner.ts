import { BERRY_BUSH, COBWEB, POWDER_SNOW } from '../../game/blocks.ts'
import type { Mover, Rider, Waypoint } from '../mover.ts'
import { Chart } from './chart.ts'
import { Falls } from './falls.ts'
import { Labour } from './labour.ts'
import { type Branch, Search } from './search.ts'
import { Setbacks } from './setbacks.ts'
import { Surfacing } from './surfacing.ts'
import { NONE, PERIL } from './survey.ts'
import { Toil } from './toil.ts'

/** No progress for this long is a stall. */
const STALL_TICKS = 30
/** The runner gives up after this many setbacks with no real gain in between. */
const PATIENCE = 10
const REAL_GAIN_BLOCKS = 6
const CHUNK_WAIT_TICKS = 200
const RETRY_TICKS = 20
/** Radians. Turning by this again and again tries every side evenly. */
const GOLDEN_ANGLE = 2.4

/** Crosses terrain at a sprint: a chart says which way, and a search over strides says how. */
export class Runner implements Mover {
  private readonly rider: Rider
  private readonly setbacks = new Setbacks()
  private readonly falls: Falls
  private readonly surfacing: Surfacing
  private readonly toil: Toil
  private readonly chart: Chart
  private readonly search: Search
  private waypoints: readonly Waypoint[] = []
  private charted = false
  private stride: Branch | undefined
  private strideTick = 0
  private strideTicks = 0
  private labour: Labour | undefined
  private corrections = 0
  private fewestTicks = Infinity
  private lastProgress = 0
  private failures = 0
  private failedAt = Infinity
  private waitedTicks = 0
  private resumeTick = 0

  constructor(rider: Rider) {
    this.rider = rider
    this.falls = new Falls(rider)
    this.surfacing = new Surfacing(rider)
    this.toil = new Toil(rider)
    this.chart = new Chart(rider, this.setbacks)
    this.search = new Search(rider, this.chart)
  }

  follow(waypoints: readonly Waypoint[]): void {
    this.waypoints = waypoints
    this.corrections = this.rider.corrections
    this.failures = this.waitedTicks = this.resumeTick = 0
    this.failedAt = Infinity
    this.toil.forget()
    this.lastProgress = this.rider.tick
    this.dropPlan()
  }

  stop(): void {
    this.follow([])
    this.rider.controls.release()
  }

  steer(): boolean {
    const { rider } = this
    if (this.waypoints.length === 0) return true
    if (this.falls.watch() && !this.labour) this.dropPlan()
    if (this.surfacing.work()) {
      // The way that led here is a setback, once there is breath to deal with it.
      this.lastProgress = this.fewestTicks = -Infinity
      this.strideTicks = 0
      this.labour = undefined
      return true
    }
    if (rider.corrections !== this.corrections || this.stalled()) {
      this.corrections = rider.corrections
      if (!this.recover()) return false
    }
    if (rider.tick < this.resumeTick) return this.float()
    if (this.labour?.work()) return true

    this.labour = undefined
    if (this.digFree()) return true
    if (this.strideTick >= this.strideTicks) return this.decide()
    this.drive()
    return true
  }

  private dropPlan(): void {
    this.charted = false
    this.labour = undefined
    this.strideTicks = 0
  }

  /** Progress is judged by the chart, since a way round an obstacle may lead away from the goal. */
  private stalled(): boolean {
    const { chart, rider } = this
    const { player } = rider
    if (!player.onGround && !player.inWater && this.strideTick < this.strideTicks) return false
    if (this.charted && chart.locate(player) !== NONE && chart.ticks < this.fewestTicks - 2) {
      this.fewestTicks = chart.ticks
      this.lastProgress = rider.tick
    }
    return rider.tick - Math.max(this.lastProgress, this.toil.lastTick) > STALL_TICKS
  }

  /** Shun the place just ahead and plan again. False when that has failed too often. */
  private recover(): boolean {
    const { player, controls, tick } = this.rider
    const [goal] = this.waypoints
    const distance = Math.hypot(goal.x - player.x, goal.z - player.z)
    if (distance < this.failedAt - REAL_GAIN_BLOCKS) {
      this.failedAt = distance
      this.failures = 0
    }
    const { survey, field } = this.chart
    const here = this.charted ? this.chart.locate(player) : NONE
    if (here !== NONE && field.next[here] !== NONE) {
      const column = survey.column[field.next[here]]
      this.setbacks.add(survey.xOf(column), survey.zOf(column))
    }
    this.setbacks.add(player.x - Math.sin(controls.yaw), player.z - Math.cos(controls.yaw))
    this.lastProgress = tick
    this.dropPlan()
    return ++this.failures <= PATIENCE
  }

  /** Dig out of powder snow, a bush or a web. Says whether the bot is busy with that. */
  private digFree(): boolean {
    const { player, controls, mayEdit } = this.rider
    if (!player.caughtIn || !mayEdit || !player.onGround) return false
    const x = Math.floor(player.x)
    const z = Math.floor(player.z)
    for (let y = Math.floor(player.y + player.height); y >= Math.floor(player.y); y--) {
      if (!(this.toil.flagsAt(x, y, z) & (POWDER_SNOW | BERRY_BUSH | COBWEB))) continue
      controls.release()
      this.toil.dig(x, y, z)
      this.dropPlan()
      return true
    }
    return false
  }

  private decide(): boolean {
    const { chart, rider } = this
    const { player } = rider
    if (!this.charted || chart.stale || chart.locate(player) === NONE) {
      this.charted = false
      // Between footholds, as in a doorway, there is nothing to plan from.
      if (!chart.hasFooting()) return this.flounder()
      this.charted = chart.draw(this.waypoints, this.falls.maxDrop)
      if (!this.charted && player.eyesInWater) return this.surfacing.begin()
      if (!this.charted && chart.atFrontier) return this.awaitChunks()
      if (!this.charted) return !player.onGround && !player.inWater && this.flounder()
      this.waitedTicks = 0
      this.search.forget()
      chart.locate(player)
      this.fewestTicks = chart.ticks
    }
    const here = chart.locate(player)
    const choice = this.search.choose(player)
    if (choice === undefined) return this.flounder()
    if (choice === 'labour') {
      // Work under a flooded roof is too slow, and may block the way to the air.
      if (chart.survey.kind[here] === PERIL && player.eyesInWater) return this.surfacing.begin()
      this.labour = new Labour(rider, this.toil, chart, here)
      this.labour.work()
      return true
    }
    this.stride = choice
    this.strideTick = 0
    this.strideTicks = choice.lasts
    this.drive()
    return true
  }

  /** The server may be slow to send the next chunks, or the world may end here. */
  private awaitChunks(): boolean {
    this.resumeTick = this.lastProgress = this.rider.tick + RETRY_TICKS
    this.waitedTicks += RETRY_TICKS
    return this.waitedTicks <= CHUNK_WAIT_TICKS && this.float()
  }

  private drive(): void {
    const { player, controls } = this.rider
    if (!this.stride) return
    this.search.legs.drive(player, this.stride.stride, this.stride.yaw, this.strideTick++, controls)
  }

  private float(): boolean {
    const { player, controls } = this.rider
    controls.release()
    controls.jump = player.inWater || player.inLava
    return true
  }

  /** With no stride to take, keep afloat and creep, another way after each stall. */
  private flounder(): boolean {
    const { player, controls } = this.rider
    const [goal] = this.waypoints
    this.float()
    controls.face(goal.x - player.x, goal.z - player.z)
    controls.yaw += this.failures * GOLDEN_ANGLE
    controls.sneak = !controls.jump
    controls.forward = player.onGround || controls.jump
    return true
  }
}
