// Searching the chunks that a bot has been sent for blocks of some kinds.

import type { Body } from '../body/body.ts'
import { blockClass } from '../body/chunk-tracker.ts'
import type { Cell } from '../game/grid.ts'
import { Buildings } from './walker/built.ts'

const MAX_SEARCH_BLOCKS = 128
const SECTION = 16
const STATES = 1 << 16

interface Hit {
  cell: Cell
  distance: number
}

/** Reads sections from the nearest on, until none can hold a block nearer than those found. */
export function nearestBlocks(body: Body, kinds: string[], radius: number, limit: number): Cell[] {
  const wanted = new Uint8Array(STATES)
  for (const kind of kinds) for (const state of statesOf(body, kind)) wanted[state] = 1
  let farthest = Math.min(radius, MAX_SEARCH_BLOCKS)
  let hits: Hit[] = []
  for (const [gap, ...corner] of sectionsNear(body, farthest)) {
    if (gap > farthest) break
    const before = hits.length
    scan(body, corner, wanted, (_, distance, x, y, z) => {
      if (distance <= farthest) hits.push({ cell: [x, y, z], distance })
    })
    if (hits.length === before) continue
    hits = hits.sort((a, b) => a.distance - b.distance).slice(0, Math.max(0, limit))
    if (hits.length >= limit) farthest = hits.at(-1)?.distance ?? -1
  }
  return hits.map(({ cell }) => cell)
}

/** The nearest block of each kind within the radius that is no part of a building, in one pass. */
export function nearestOfEach(body: Body, kinds: string[], radius: number): Record<string, Cell> {
  const states = kinds.map((kind) => statesOf(body, kind))
  const wanted = new Uint8Array(STATES)
  for (const state of states.flat()) wanted[state] = 1
  const farthest = Math.min(radius, MAX_SEARCH_BLOCKS)
  const best = new Map<number, Hit>()
  const buildings = new Buildings(body)
  for (const [gap, ...corner] of sectionsNear(body, farthest)) {
    if (gap > farthest) break
    for (const [state, { distance }] of best) if (distance <= gap) wanted[state] = 0
    scan(body, corner, wanted, (state, distance, x, y, z) => {
      if (distance < (best.get(state)?.distance ?? farthest) && !buildings.isBuiltIn(x, y, z))
        best.set(state, { cell: [x, y, z], distance })
    })
  }
  const nearest: Record<string, Cell> = {}
  for (const [index, kind] of kinds.entries()) {
    const hits = states[index].flatMap((state) => best.get(state) ?? [])
    if (hits.length > 0) nearest[kind] = hits.sort((a, b) => a.distance - b.distance)[0].cell
  }
  return nearest
}

/** A kind is a name, or a name and some of its properties, such as `wheat[age=7]`. */
function statesOf({ bot }: Body, kind: string): number[] {
  const [name, ...pairs] = kind.split(/[[\],]/).filter(Boolean)
  if (!Object.hasOwn(bot.registry.blocksByName, name)) return []
  const { minStateId, maxStateId } = bot.registry.blocksByName[name]
  const all = Array.from({ length: maxStateId - minStateId + 1 }, (_, i) => minStateId + i)
  if (pairs.length === 0) return all
  return all.filter((state) => {
    const own = propertyPairs(bot, state)
    return pairs.every((pair) => own.includes(pair))
  })
}

/** Each as in `age=7`. */
export function propertyPairs({ registry }: Body['bot'], state: number): string[] {
  const properties = blockClass(registry).fromStateId(state, 0).getProperties()
  return Object.entries(properties).map((pair) => pair.join('='))
}

function scan(
  { grid, player }: Body,
  [left, bottom, back]: number[],
  wanted: Uint8Array,
  found: (state: number, distance: number, x: number, y: number, z: number) => void,
): void {
  if (!grid.mayHold(left >> 4, bottom, back >> 4, wanted)) return
  const states = grid.sectionAt(left >> 4, bottom, back >> 4) ?? []
  const [px, py, pz] = [player.x - 0.5, player.y, player.z - 0.5]
  for (let i = 0; i < states.length; i++) {
    if (!wanted[states[i]]) continue
    const x = left + (i & 15)
    const y = bottom + (i >> 8)
    const z = back + ((i >> 4) & 15)
    found(states[i], Math.sqrt((x - px) ** 2 + (y - py) ** 2 + (z - pz) ** 2), x, y, z)
  }
}

/** Each as its distance and lowest corner, nearest first. */
function sectionsNear({ grid, player }: Body, radius: number): number[][] {
  const [px, py, pz] = [player.x - 0.5, player.y, player.z - 0.5]
  const first = (middle: number) => Math.floor((middle - radius) / SECTION) * SECTION
  const gap = (start: number, to: number) => Math.max(0, start - to, to - start - SECTION + 1)
  const sections: number[][] = []
  for (let x = first(px); x <= px + radius; x += SECTION) {
    for (let z = first(pz); z <= pz + radius; z += SECTION) {
      for (let y = Math.max(grid.minY, first(py)); y < grid.endY && y <= py + radius; y += SECTION)
        sections.push([Math.hypot(gap(x, px), gap(y, py), gap(z, pz)), x, y, z])
    }
  }
  return sections.sort((a, b) => a[0] - b[0])
}
