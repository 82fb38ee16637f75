// Digging, placing and using one thing within reach. Each waits for the server to agree.

import type { Item } from 'prismarine-item'
import type { Body } from '../body/body.ts'
import { FACES, isInteractable } from '../body/hands.ts'
import { AIR, FALLS, FLOWING, REPLACEABLE, SOLID, WATER } from '../game/blocks.ts'
import type { Cell } from '../game/grid.ts'
import { UNLOADED } from '../game/grid.ts'
import { DEGREES } from '../game/player.ts'
import type { Dig, Place } from '../messages.ts'
import { nameAt } from './queries.ts'
import { ActionError, awaitServer, type DoneCheck, type Routine } from './routine.ts'
import { eyesOf, lookAt, middleOf } from './sight.ts'

/** In the order of `FACES`. */
export const FACE_NAMES: Place['against'][] = ['down', 'up', 'north', 'south', 'west', 'east']
/** The floor is clicked by choice, and the ceiling last. */
const SIDES_BY_CHOICE = [0, 2, 3, 4, 5, 1]
export const NO_ANSWER = 'the server did not answer'
/** A swimmer who digs sinks to a floor that is no farther down than this. */
const WADING_BLOCKS = 3

export function stackOf({ bot }: Body, name: string): Item {
  const held = bot.heldItem
  const stack =
    held?.name === name ? held : bot.inventory.items().find((each) => each.name === name)
  if (!stack) throw new ActionError(`there is no ${name} in the inventory`)
  return stack
}

export function equip(body: Body, name: string): void {
  body.hands.equipment.hold(stackOf(body, name))
}

export function checkReach(body: Body, cell: Cell): void {
  const known = body.grid.stateAt(...cell) !== UNLOADED
  if (!known || !body.hands.reaches(...cell))
    throw new ActionError(`${formatCell(cell)} is out of reach`)
}

/** Dig until the block is gone, as far as the bot knows. */
export function* digOut(body: Body, cell: Cell, tool: 'best' | 'held' = 'best'): Routine {
  body.controls.release()
  for (;;) {
    checkReach(body, cell)
    const state = body.grid.stateAt(...cell)
    if (body.blocks.flagsOf(state) & AIR) return
    if (body.hands.digTicks(state) === Infinity) {
      throw new ActionError(`${nameAt(body, cell)} at ${formatCell(cell)} cannot be dug`)
    }
    lookAt(body, ...middleOf(cell))
    // Afloat, digging takes five times as long.
    const [x, y, z] = cell
    const sunken = body.blocks.flagsOf(body.grid.stateAt(x, y + 1, z)) & WATER
    const bed = sunken !== 0 && floorBelow(body) <= WADING_BLOCKS
    body.controls.jump = body.player.eyesInWater && !bed
    body.controls.sneak = body.player.inWater && !body.player.onGround && bed
    if (body.hands.dig(...cell, tool)) return
    yield
  }
}

export function* dig(body: Body, { cell, tool }: Dig): Routine {
  checkMayEdit(body)
  const state = body.grid.stateAt(...cell)
  if (tool) body.hands.equipment.hold(tool === 'hand' ? null : stackOf(body, tool))
  yield* digOut(body, cell, tool ? 'held' : 'best')
  // Sand may take the place of sand at once, which is no refusal.
  const gone = () =>
    body.grid.stateAt(...cell) !== state || !!(body.blocks.flagsOf(state) & (AIR | FALLS))
  yield* confirm(body, gone, `the server would not let ${formatCell(cell)} be dug`)
}

export function* place(body: Body, action: Place): Routine {
  const { hands, grid, blocks, controls } = body
  const { cell, item, half, looking, toward, sneaking } = action
  checkMayEdit(body)
  checkReach(body, cell)
  stackOf(body, item)
  const before = grid.stateAt(...cell)
  if (!(blocks.flagsOf(before) & REPLACEABLE)) {
    throw new ActionError(`${nameAt(body, cell)} is in the way at ${formatCell(cell)}`)
  }
  if (body.bot.registry.blocksByName[item]?.boundingBox === 'block' && hands.occupies(...cell)) {
    if (!/^ladder$|_door$/.test(item))
      throw new ActionError(`the bot stands in ${formatCell(cell)}`)
  }
  const side = supportSide(body, action)
  const support = beside(cell, side)
  const [eyeX, eyeY, eyeZ] = eyesOf(body)
  const [dx, dy, dz] = looking === null ? [] : directionOf(looking)
  if (looking === null) lookAt(body, ...middleOf(cell))
  else lookAt(body, eyeX + dx, eyeY + dy, eyeZ + dz)
  controls.sneak = sneaking ?? isInteractable(nameAt(body, support))
  // The server goes by the look and the sneaking of the tick before.
  if (looking !== null || controls.sneak !== body.motion.sneaking) yield
  equip(body, item)
  const [edgeX, , edgeZ] = toward ? directionOf(toward) : [0, 0, 0]
  hands.useOn(...support, side ^ 1, [edgeX / 4, half === 'top' ? 0.25 : -0.25, edgeZ / 4])
  const placed = () => {
    const state = grid.stateAt(...cell)
    return state !== before && !(blocks.flagsOf(state) & (AIR | FLOWING))
  }
  try {
    yield* confirm(body, placed, `the server refused ${item} at ${formatCell(cell)}`)
  } finally {
    if (placed()) hands.onEdit?.('placed', ...cell)
  }
}

function directionOf(way: NonNullable<Place['looking']>): number[] {
  if (typeof way !== 'number') return FACES[FACE_NAMES.indexOf(way)]
  return [-Math.sin(way / DEGREES), 0, Math.cos(way / DEGREES)]
}

export function formatCell(cell: Cell): string {
  return cell.join(', ')
}

function* confirm({ hands }: Body, happened: DoneCheck, refusal: string): Routine {
  yield () => hands.answered && happened()
  yield* awaitServer(() => hands.answered, NO_ANSWER)
  if (!happened()) throw new ActionError(refusal)
}

/** How many cells lie between a swimmer's feet and the floor. */
function floorBelow({ player, grid, blocks }: Body): number {
  if (!player.inWater) return 0
  const [x, y, z] = [player.x, player.y, player.z].map(Math.floor)
  let depth = 0
  while (!(blocks.flagsOf(grid.stateAt(x, y - depth - 1, z)) & SOLID) && depth <= WADING_BLOCKS)
    depth++
  return depth
}

export function checkMayEdit({ mayEdit }: Body): void {
  if (!mayEdit) throw new ActionError('this server is not ours to change; give --allow-editing')
}

function supportSide(body: Body, { cell, against, half }: Place): number {
  const sides = against ? [FACE_NAMES.indexOf(against)] : SIDES_BY_CHOICE
  const wrongHalf = half && FACE_NAMES.indexOf(half === 'top' ? 'down' : 'up')
  const usable = sides.filter((side) => {
    const support = beside(cell, side)
    const state = body.grid.stateAt(...support)
    const flags = body.blocks.flagsOf(state)
    const clickable = state !== UNLOADED && (against ? !(flags & REPLACEABLE) : flags & SOLID)
    return clickable && side !== wrongHalf && body.hands.reaches(...support)
  })
  if (usable.length === 0)
    throw new ActionError(`there is nothing to place against at ${formatCell(cell)}`)
  return usable.find((side) => !isInteractable(nameAt(body, beside(cell, side)))) ?? usable[0]
}

function beside([x, y, z]: Cell, side: number): Cell {
  const [dx, dy, dz] = FACES[side]
  return [x + dx, y + dy, z + dz]
}
