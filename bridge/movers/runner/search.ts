import { HARMFUL, LAVA } from '../../game/blocks.ts'
import { Physics } from '../../game/physics.ts'
import { Controls, Player } from '../../game/player.ts'
import type { Rider } from '../mover.ts'
import type { Chart } from './chart.ts'
import { CAREFUL, Legs, RUNNING, STARTING, type Stride, SWIMMING, WALKING } from './stride.ts'
import { DEEP_WATER, NONE, PERIL } from './survey.ts'

const HORIZON_TICKS = 24
const LONGEST_STRIDE_TICKS = 100
/** A branch this many ticks worse than the best is not followed. */
const MARGIN_TICKS = 8
/** What a block a tick of speed along the way is worth. */
const SPEED_TICKS = 12
const HARM_TICKS = 40
const LAVA_TICKS = 1000
/** An arrival is credited with about as much speed as any other branch, or it would be put off. */
const ARRIVAL_TICKS = 6
/** A stride that ends nearer than this to its start, squared, has got nowhere. */
const STILL = 0.02
/** Getting a sprint-swim going from the surface, less so much for each block already sunk. */
const DUCK_TICKS = 12
const DUCKED_TICKS = 5

/** Where a stride ends, and how it got there. */
export interface Branch {
  parent: Branch | undefined
  readonly stride: Stride
  readonly yaw: number
  readonly player: Player
  tick: number
  /** How many ticks the stride takes. */
  lasts: number
  /** Ticks charged for harm and tolls since the search began. */
  penalty: number
  /** The tick at which the bot is expected to arrive by this branch, penalties included. */
  score: number
  /** The tick on which the waypoint was reached, which may be in mid-air. */
  arrival: number
  /** The bot has arrived, or must now dig or build. */
  final: boolean
}

/**
 * A beam search over strides, each played out in the game's physics and judged by the chart. It
 * runs a fixed time ahead of the bot and keeps its tree, so that no stride is played out twice.
 */
export class Search {
  readonly legs: Legs
  private root: Branch | undefined
  private leaves: Branch[] = []
  /** Branches that end before this tick have had their turn. */
  private reached = 0
  /** Whether to walk only. */
  private wary = false
  private readonly physics: Physics
  private readonly controls = new Controls()
  private readonly chart: Chart

  constructor(rider: Rider, chart: Chart) {
    this.chart = chart
    this.physics = new Physics(rider.grid, rider.blocks)
    this.legs = new Legs(chart, this.physics.liquids)
  }

  /** Drop the tree, because the chart or the world has changed. */
  forget(): void {
    this.root = undefined
  }

  /** The best next stride; `'labour'` if it is best to dig or build here; or nothing. */
  choose(player: Player): Branch | 'labour' | undefined {
    let root = this.root
    const kept = root && !root.final && sameMotion(root.player, player)
    if (!root || !kept) root = this.plant(player)
    let best = this.grow(root)
    if (!best || best.penalty - root.penalty >= HARM_TICKS) {
      // The beam may have dropped every safe branch for a faster one. Try again on foot.
      const { leaves, reached } = this
      this.wary = true
      const slowRoot = this.plant(player)
      const slow = this.grow(slowRoot)
      this.wary = false
      if (slow && (!best || slow.score < best.score - root.tick - root.penalty)) {
        root = slowRoot
        best = slow
      } else {
        this.leaves = leaves
        this.reached = reached
      }
    }
    if (best === root) return 'labour'
    while (best && best.parent !== root) best = best.parent
    this.root = best
    if (!best) return undefined
    this.leaves = this.leaves.filter((leaf) => descends(leaf, best))
    best.parent = undefined
    return best
  }

  private plant(player: Player): Branch {
    const root = sprout(undefined, RUNNING[0], 0, player)
    this.leaves = []
    this.reached = 1
    if (this.judge(root) && root.final && !this.chart.arrived(player)) this.leaves.push(root)
    this.expand(root)
    return root
  }

  /** Extend the tree to the horizon, and return its best leaf. */
  private grow(root: Branch): Branch | undefined {
    while (this.reached <= root.tick + HORIZON_TICKS) this.advance()
    let best: Branch | undefined
    for (const leaf of this.leaves) if (!best || leaf.score < best.score) best = leaf
    return best
  }

  /** Of the branches that end on the next tick, grow the best and drop the rest. */
  private advance(): void {
    const { leaves } = this
    const tick = this.reached++
    let lowest = Infinity
    let chosen: Branch | undefined

    let kept = 0
    for (const leaf of leaves) {
      lowest = Math.min(lowest, leaf.score)
      if (leaf.tick > tick || leaf.final) leaves[kept++] = leaf
      else if (!chosen || leaf.score < chosen.score) chosen = leaf
    }
    leaves.length = kept
    if (chosen && chosen.score <= lowest + MARGIN_TICKS) this.expand(chosen)
  }

  private expand(parent: Branch): void {
    const { chart } = this
    const { player } = parent
    if (chart.locate(player) === NONE) return
    const way = Math.atan2(-chart.aimX, -chart.aimZ)
    const slow = player.vx ** 2 + player.vz ** 2 < 0.01 || player.hitWall
    const strides = player.inWater ? SWIMMING : this.wary ? WALKING : slow ? STARTING : RUNNING
    for (const stride of strides) {
      const branch = sprout(parent, stride, way + stride.turn, player)
      if (!this.play(branch) || !this.judge(branch)) continue
      const { x, y, z } = branch.player
      // Treading against a wall scores well for a while, and would crowd out the way round.
      const moved = (x - player.x) ** 2 + (y - player.y) ** 2 + (z - player.z) ** 2 > STILL
      if (moved || stride === CAREFUL || branch.final) this.leaves.push(branch)
    }
  }

  private play(branch: Branch): boolean {
    const { chart, controls } = this
    const { player, stride } = branch
    let column = chart.survey.columnAt(player.x, player.z)
    for (let tick = 0; tick < LONGEST_STRIDE_TICKS; ) {
      const fallen = player.fallDistance
      this.legs.drive(player, stride, branch.yaw, tick, controls)
      this.physics.step(player, controls)
      branch.tick++
      branch.lasts = ++tick
      if (player.touching & HARMFUL || player.caughtIn) {
        branch.penalty += player.touching & LAVA ? LAVA_TICKS : HARM_TICKS
      }
      if (player.onGround && fallen > chart.costs.maxDrop) branch.penalty += HARM_TICKS * fallen
      const entered = chart.survey.columnAt(player.x, player.z)
      if (entered === NONE) return false
      if (entered !== column) branch.penalty += chart.field.tolls[entered]
      column = entered
      const footed = player.onGround || player.inWater || player.inLava || player.caughtIn !== 0
      if (chart.arrived(player) && !branch.final) {
        branch.final = true
        branch.arrival = branch.tick
      }
      if (footed && (tick >= stride.ticks || branch.final)) return true
    }
    return false
  }

  private judge(branch: Branch): boolean {
    const { chart } = this
    const { player } = branch
    if (branch.final) {
      const onward = chart.ticksOnward(player.x, player.z)
      branch.score = (branch.arrival + branch.tick) / 2 + branch.penalty + onward - ARRIVAL_TICKS
      return true
    }
    const foothold = chart.locate(player)
    if (foothold === NONE) return false
    const kind = chart.survey.kind[foothold]
    const along =
      (player.vx * chart.aimX + player.vz * chart.aimZ) /
      (Math.sqrt(chart.aimX ** 2 + chart.aimZ ** 2) + 1e-9)
    if (kind === PERIL) branch.penalty += HARM_TICKS
    branch.final = chart.field.laborious[foothold] === 1 && (player.onGround || player.inWater)
    branch.score = branch.tick + branch.penalty + chart.ticks
    if (!branch.final) branch.score -= SPEED_TICKS * along
    if (kind === DEEP_WATER && player.inWater && !player.swimming && player.maySprint) {
      branch.score += DUCK_TICKS - DUCKED_TICKS * Math.min(player.liquidDepth, 1.6)
    }
    return true
  }
}

function sprout(parent: Branch | undefined, stride: Stride, yaw: number, from: Player): Branch {
  const player = new Player()
  player.copy(from)
  const tick = parent?.tick ?? 0
  return {
    parent,
    stride,
    yaw,
    player,
    tick,
    lasts: 0,
    penalty: parent?.penalty ?? 0,
    arrival: 0,
    score: Infinity,
    final: false,
  }
}

function descends(branch: Branch | undefined, ancestor: Branch): boolean {
  while (branch && branch.tick > ancestor.tick) branch = branch.parent
  return branch === ancestor
}

function sameMotion(a: Player, b: Player): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z && a.vx === b.vx && a.vz === b.vz
}
