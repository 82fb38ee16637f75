// A* over the cells of the feet. Its effort is counted in nodes, so a path never depends on load.
import { createRequire } from 'node:module'
import type { Cell } from '../../game/grid.ts'
import type { Routine } from '../routine.ts'
import type { Goal } from './goals.ts'
import { movesFrom, type PathStep, risk } from './moves.ts'
import { keyOf, type WalkerTerrain } from './terrain.ts'

const NODES_PER_TICK = 1500
/** After so many nodes, a path that gets nearer will do. */
const PARTIAL_PATH_NODES = 3000
/** A path comes up for air after so many cells, unless the bot was told to dive. */
const BREATH_CELLS = 10
const PROGRESS_TICKS = 30

interface Node extends PathStep {
  ticks: number
  estimate: number
  /** What entering its cell costs beyond the step. */
  toll: number
  /** Ticks plus estimate, under the name that the heap sorts by. */
  f: number
  parent: Node | undefined
  closed: boolean
  /** How many cells in a row have had no air for the head. */
  submerged: number
}

const Heap: new () => { push(node: Node): void; pop(): Node; isEmpty(): boolean } = createRequire(
  import.meta.url,
)('mineflayer-pathfinder/lib/heap.js')

export interface Path {
  /** The start comes first. */
  steps: PathStep[]
  /** The estimate at its end, or 0 if it meets the goal. */
  left: number
}

/**
 * A path to the goal, or else one that ends nearer to it than `toBeat`. `penalties` are extra ticks
 * for entering cells, by key.
 */
export function* search(
  terrain: WalkerTerrain,
  [x, y, z]: Cell,
  goal: Goal,
  penalties: ReadonlyMap<number, number>,
  toBeat: number,
  maxNodes: number,
): Routine<Path | undefined> {
  const blocks = terrain.scaffolding.reduce((sum, { count }) => sum + count, 0)
  const estimate = goal.estimate(x, y, z)
  let node: Node = {
    x,
    y,
    z,
    kind: 'walk',
    blocks,
    ticks: 0,
    estimate,
    toll: 0,
    f: estimate,
    parent: undefined,
    closed: false,
    submerged: -BREATH_CELLS,
  }
  const known = new Map([[keyOf(x, y, z), node]])
  const queue = new Heap()
  queue.push(node)
  const enough = Math.min(toBeat, estimate) - PROGRESS_TICKS
  let best = node

  function relax(kind: PathStep['kind'], x: number, y: number, z: number, step: number): void {
    const key = keyOf(x, y, z)
    const previous = known.get(key)
    if (previous?.closed) return
    const toll = previous?.toll ?? risk(terrain, x, y, z) + (penalties.get(key) ?? 0)
    const ticks = node.ticks + step + toll
    if (previous && previous.ticks <= ticks) return
    const submerged = terrain.isWet(x, y + 1, z) ? node.submerged + 1 : 0
    if (submerged > BREATH_CELLS && !terrain.dives) return
    if (previous) previous.closed = true
    const blocks = node.blocks - +(kind === 'bridge' || kind === 'tower')
    const estimate = previous?.estimate ?? goal.estimate(x, y, z)
    const next = {
      x,
      y,
      z,
      kind,
      blocks,
      ticks,
      estimate,
      toll,
      f: ticks + estimate,
      parent: node,
      closed: false,
      submerged,
    }
    known.set(key, next)
    queue.push(next)
  }

  for (let expanded = 0; !queue.isEmpty(); ) {
    node = queue.pop()
    if (node.closed) continue
    node.closed = true
    if (goal.isMet(node.x, node.y, node.z)) return { steps: trace(node), left: 0 }
    if (node.estimate < best.estimate && !terrain.isWet(node.x, node.y + 1, node.z)) best = node
    if (++expanded >= maxNodes || (best.estimate < enough && expanded >= PARTIAL_PATH_NODES)) break
    if (expanded % NODES_PER_TICK === 0) yield
    movesFrom(terrain, node, relax)
  }
  return best.estimate < enough ? { steps: trace(best), left: best.estimate } : undefined
}

function trace(end: Node): PathStep[] {
  const steps: PathStep[] = []
  for (let node: Node | undefined = end; node; node = node.parent) steps.push(node)
  return steps.reverse()
}
