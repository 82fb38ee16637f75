// Moving items between the inventory and a chest, or onto the body.
import type { Item } from 'prismarine-item'
import type { Body } from '../body/body.ts'
import type { PutOn, Transfer } from '../messages.ts'
import { checkMayEdit } from './block-actions.ts'
import { ActionError, type Routine } from './routine.ts'
import { CLICKS, OpenWindow } from './windows.ts'

const ARMOUR_SLOTS = { head: 5, chest: 6, legs: 7, feet: 8 }

export function* putOn(body: Body, { item, part }: PutOn): Routine {
  const window = new OpenWindow(body)
  window.checkHas(item, 1)
  const [{ slot, count }] = window.stacks(item)

  function* work(): Routine {
    if (count > 1) yield* window.take(ARMOUR_SLOTS[part])
    for (const each of [slot, ARMOUR_SLOTS[part], slot]) yield* window.click(each, CLICKS.left)
  }
  yield* window.workIn(null, work())
  if (window.at(ARMOUR_SLOTS[part])?.name !== item)
    throw new ActionError(`the server would not let ${item} be worn`)
}

/** `contents` gets what the chest holds at the end. */
export function* transfer(
  body: Body,
  { chest, items, count, into }: Transfer,
  contents: Record<string, number>,
): Routine {
  const window = new OpenWindow(body)
  checkMayEdit(body)

  function* work(): Routine {
    const { inventoryStart, inventoryEnd } = body.bot.currentWindow ?? body.bot.inventory
    const slots = Array.from({ length: inventoryEnd }, (_, slot) => slot)
    const sides = [slots.slice(0, inventoryStart), slots.slice(inventoryStart)]
    const [from, to] = into === 'chest' ? sides.toReversed() : sides
    let left = count ?? Number.POSITIVE_INFINITY
    try {
      for (const slot of from) {
        const stack = window.at(slot)
        if (left === 0 || !stack || !items.includes(stack.name)) continue
        const [held, wanted] = [stack.count, Math.min(left, stack.count)]
        if (wanted === held) yield* window.click(slot, CLICKS.shift)
        else yield* movePart(stack, wanted, to)
        if (held - (window.at(slot)?.count ?? 0) < wanted)
          throw new ActionError(`the ${into} is full`)
        left -= wanted
      }
    } finally {
      for (const stack of sides[0].map((slot) => window.at(slot)))
        if (stack) contents[stack.name] = (contents[stack.name] ?? 0) + stack.count
    }
  }

  /** One item at a time, onto like stacks first. */
  function* movePart(
    { slot, name, count, stackSize }: Item,
    wanted: number,
    to: number[],
  ): Routine {
    const like = to.filter((each) => window.at(each)?.name === name)
    const hasRoom = (each: number) => (window.at(each)?.count ?? 0) < stackSize
    yield* window.click(slot, CLICKS.left)
    for (const target of [...like, ...to.filter((each) => !window.at(each))]) {
      while (count - window.carried < wanted && hasRoom(target)) {
        const before = window.carried
        yield* window.click(target, CLICKS.right)
        if (window.carried === before - 1) continue
        // Stacks that differ in their data have changed places.
        yield* window.click(target, CLICKS.right)
        break
      }
    }
    yield* window.click(slot, CLICKS.left)
  }
  yield* window.workIn({ cell: chest, kind: /^((trapped_)?chest|barrel)$/ }, work())
}
