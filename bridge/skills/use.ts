// The right click. The server does not say whether one did anything, so the bot looks for a change.

import type { Body } from '../body/body.ts'
import { FACES, MOUSE } from '../body/hands.ts'
import { AIR } from '../game/blocks.ts'
import type { Cell } from '../game/grid.ts'
import type { Use } from '../messages.ts'
import { checkMayEdit, checkReach, FACE_NAMES, formatCell, NO_ANSWER } from './block-actions.ts'
import { nameAt } from './queries.ts'
import { ActionError, awaitServer, type Routine } from './routine.ts'
import { eyesOf, lookAt, middleOf } from './sight.ts'

const ENTITY_REACH_BLOCKS = 4
const TOP = 1
/** A server may send what a click has changed some ticks after it acknowledges the click. */
const CHANGE_TICKS = 10
/** Items that act along the line of sight, and not on the block that was clicked. */
const AIMED = /^(?!milk_).*bucket$|_(boat|raft)$|^glass_bottle$/

export function* use(body: Body, { cell, entity, face }: Use): Routine {
  const { bot, hands } = body
  const held = bot.heldItem?.name ?? 'an empty hand'
  const aimed = AIMED.test(held)
  if (cell || (aimed && entity === null)) checkMayEdit(body)
  if (cell) {
    checkReach(body, cell)
    lookAt(body, ...middleOf(cell))
  }
  // The server goes by the look and the sneaking of the tick before.
  if ((aimed && entity === null) || body.motion.sneaking) yield
  const before = observed(body, cell, entity)
  const changed = () => observed(body, cell, entity) !== before
  let target = aimed ? 'what the bot looks at' : undefined
  if (cell) {
    target = `the ${nameAt(body, cell)} at ${formatCell(cell)}`
    const usual = showsTop(body, cell) ? TOP : undefined
    hands.useOn(...cell, face ? FACE_NAMES.indexOf(face) : usual)
    yield* awaitServer(() => hands.answered, NO_ANSWER)
    if (aimed && !changed()) hands.useItem()
  } else if (entity !== null) {
    const mob = bot.entities[entity]
    if (!mob || mob.position.distanceTo(bot.entity.position) > ENTITY_REACH_BLOCKS) {
      throw new ActionError(`entity ${entity} is out of reach`)
    }
    target = `the ${mob.name}`
    hands.hit(mob, MOUSE.use)
  } else hands.useItem()
  if (target) hands.expectAnswer()
  yield
  for (let ticks = 0; target && !changed(); ticks++) {
    if (ticks === CHANGE_TICKS) throw new ActionError(`using ${held} on ${target} changed nothing`)
    yield
  }
  if (bot.currentWindow) bot.closeWindow(bot.currentWindow)
}

/** Seeds take only on the top of a block, so that is the face to click where the bot sees it. */
function showsTop(body: Body, [x, y, z]: Cell): boolean {
  return eyesOf(body)[1] > y + 1 && !!(body.blocks.flagsOf(body.grid.stateAt(x, y + 1, z)) & AIR)
}

/** All that a click may change, as text. */
function observed({ bot, grid }: Body, cell: Cell | null, entity: number | null): string {
  const around = cell ? [[0, 0, 0], ...FACES] : []
  const [x, y, z] = cell ?? [0, 0, 0]
  return JSON.stringify([
    bot.inventory.slots.map((stack) => stack && [stack.type, stack.count, stack.durabilityUsed]),
    around.map(([dx, dy, dz]) => grid.stateAt(x + dx, y + dy, z + dz)),
    bot.entities[entity ?? -1]?.metadata,
    bot.currentWindow?.id,
    bot.entity.vehicle?.id,
  ])
}
