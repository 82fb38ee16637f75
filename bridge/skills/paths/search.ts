// A* over the cells of the feet. Its effort is counted in nodes, so a path never depends on load.
import { createRequire } from 'node:module'
import type { Cell } from '../messages.ts'
import type { Script } from '../script.ts'
import type { Goal } from './goals.ts'
import type { Ground } from './ground.ts'
import { movesFrom, type Stance } from './moves.ts'

const NODES_PER_TICK = 1500
/** After so many nodes, a path that gets nearer will do. */
const HASTY_NODES = 3000
const MAX_NODES = 40_000
const PROGRESS_TICKS = 30
/** A key holds 10 bits of each coordinate. */
const KEY_MASK = 1023

interface Node extends Stance {
  ticks: number
  guess: number
  /** Their sum, under the name that the heap sorts by. */
  f: number
  parent: Node | undefined
  closed: boolean
}

const Heap: new () => { push(node: Node): void; pop(): Node; isEmpty(): boolean } = createRequire(
  import.meta.url,
)('mineflayer-pathfinder/lib/heap.js')

export interface Route {
  /** The start comes first. */
  stances: Stance[]
  /** The guess at its end, or 0 if it meets the goal. */
  left: number
}

export function keyOf(x: number, y: number, z: number): number {
  return ((x & KEY_MASK) << 20) | ((y & KEY_MASK) << 10) | (z & KEY_MASK)
}

/**
 * A route to the goal, or else one that ends nearer to it than `toBeat`. `tolls` are extra ticks
 * for entering cells, by key.
 */
export function* search(
  ground: Ground,
  [x, y, z]: Cell,
  goal: Goal,
  tolls: ReadonlyMap<number, number>,
  toBeat: number,
): Script<Route | undefined> {
  ground.refresh()
  const blocks = ground.scaffolding.reduce((sum, { count }) => sum + count, 0)
  const guess = goal.guess(x, y, z)
  let node: Node = {
    x,
    y,
    z,
    kind: 'walk',
    blocks,
    ticks: 0,
    guess,
    f: guess,
    parent: undefined,
    closed: false,
  }
  const known = new Map([[keyOf(x, y, z), node]])
  const queue = new Heap()
  queue.push(node)
  const enough = Math.min(toBeat, guess) - PROGRESS_TICKS
  let best = node

  function relax(kind: Stance['kind'], x: number, y: number, z: number, step: number): void {
    const key = keyOf(x, y, z)
    const ticks = node.ticks + step + (tolls.get(key) ?? 0)
    const rival = known.get(key)
    if (rival && (rival.closed || rival.ticks <= ticks)) return
    if (rival) rival.closed = true
    const blocks = node.blocks - +(kind === 'bridge' || kind === 'tower')
    const guess = rival?.guess ?? goal.guess(x, y, z)
    const next = {
      x,
      y,
      z,
      kind,
      blocks,
      ticks,
      guess,
      f: ticks + guess,
      parent: node,
      closed: false,
    }
    known.set(key, next)
    queue.push(next)
  }

  for (let expanded = 0; !queue.isEmpty(); ) {
    node = queue.pop()
    if (node.closed) continue
    node.closed = true
    if (goal.isMet(node.x, node.y, node.z)) return { stances: trace(node), left: 0 }
    if (node.guess < best.guess && !ground.isWet(node.x, node.y + 1, node.z)) best = node
    if (++expanded >= (best.guess < enough ? HASTY_NODES : MAX_NODES)) break
    if (expanded % NODES_PER_TICK === 0) yield
    movesFrom(ground, node, relax)
  }
  return best.guess < enough ? { stances: trace(best), left: best.guess } : undefined
}

function trace(end: Node): Stance[] {
  const stances: Stance[] = []
  for (let node: Node | undefined = end; node; node = node.parent) stances.push(node)
  return stances.reverse()
}
