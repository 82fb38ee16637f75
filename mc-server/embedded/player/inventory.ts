// A player's own slots, numbered as in the inventory window.
import type { Connection } from '../net/connection.ts'
import type { Click, Slot } from '../net/packets.ts'
import { registry } from '../terrain/registry.ts'

/** Never changed, so that stacks may be shared. */
export interface Stack {
  readonly item: number
  readonly count: number
}

const CRAFTING_RESULT = 0
const ARMOUR_START = 5
const MAIN_START = 9
const HOTBAR_START = 36
const HOTBAR_SLOTS = 9
const OFF_HAND = 45
/** The stack on the mouse pointer is kept after the window's 46 slots. */
const CURSOR = 46
const OUTSIDE = -999
const OFF_HAND_BUTTON = 40
const CLICK = { pickUp: 0, quickMove: 1, swap: 2, throw: 4 }

const range = (start: number, end: number) =>
  Array.from({ length: end - start }, (_, i) => start + i)
const MAIN = range(MAIN_START, HOTBAR_START)
const HOTBAR = range(HOTBAR_START, OFF_HAND)
const STORAGE = [...HOTBAR, ...MAIN]

function stackOf(item: number, count: number): Stack | undefined {
  return count > 0 ? { item, count } : undefined
}

function toSlot(stack: Stack | undefined): Slot {
  return stack ? { present: true, itemId: stack.item, itemCount: stack.count } : { present: false }
}

function fromSlot(slot: Slot): Stack | undefined {
  return slot.present ? stackOf(slot.itemId, slot.itemCount) : undefined
}

export class Inventory {
  readonly #slots: (Stack | undefined)[] = Array(CURSOR + 1).fill(undefined)
  /** What the client believes. */
  #remote = [...this.#slots]
  #sendsAll = true
  #changed = true
  #selected = HOTBAR_START
  #stateId = 0

  select(hotbarSlot: number): void {
    if (hotbarSlot >= 0 && hotbarSlot < HOTBAR_SLOTS) this.#selected = HOTBAR_START + hotbarSlot
  }

  /** Hand 0 is the main one. */
  inHand(hand = 0): Stack | undefined {
    return this.#slots[hand ? OFF_HAND : this.#selected]
  }

  takeFromHand(hand: number, count: number): void {
    this.#take(hand ? OFF_HAND : this.#selected, count)
  }

  swapHands(): void {
    this.#swap(this.#selected, OFF_HAND)
  }

  /** Gives the number that did not fit. */
  add(item: number, count: number, slots = STORAGE): number {
    const alike = slots.filter((slot) => this.#slots[slot]?.item === item)
    for (const slot of [...alike, ...slots.filter((slot) => !this.#slots[slot])]) {
      count -= this.#put(slot, item, count)
    }
    return count
  }

  /** Remove up to `limit` of one item, or of all. Gives the number removed. */
  clear(item?: number, limit = Number.POSITIVE_INFINITY): number {
    let removed = 0
    for (const slot of new Set([...STORAGE, ...this.#slots.keys()])) {
      if (item === undefined || this.#slots[slot]?.item === item)
        removed += this.#take(slot, limit - removed)
    }
    return removed
  }

  counts(): Record<string, number> {
    const counts: Record<string, number> = {}
    for (const stack of this.#slots) {
      if (!stack) continue
      const { name } = registry.items[stack.item]
      counts[name] = (counts[name] ?? 0) + stack.count
    }
    return counts
  }

  /** The server works out the result itself, and corrects a client that expected another. */
  click({ windowId, slot, mouseButton, mode, changedSlots, cursorItem }: Click): void {
    if (windowId !== 0) return
    for (const { location, item } of changedSlots) {
      if (location >= 0 && location < CURSOR) this.#remote[location] = fromSlot(item)
    }
    this.#remote[CURSOR] = fromSlot(cursorItem)
    this.#changed = true
    const all = Number.POSITIVE_INFINITY
    if (slot === OUTSIDE && mode === CLICK.pickUp) this.#take(CURSOR, mouseButton ? 1 : all)
    if (slot <= CRAFTING_RESULT || slot >= CURSOR) return
    if (mode === CLICK.pickUp) this.#pickUp(slot, mouseButton !== 0)
    if (mode === CLICK.quickMove) {
      this.#move(
        slot,
        MAIN.includes(slot) ? HOTBAR : HOTBAR.includes(slot) ? MAIN : [...MAIN, ...HOTBAR],
      )
    }
    if (mode === CLICK.swap) {
      const other = mouseButton === OFF_HAND_BUTTON ? OFF_HAND : HOTBAR[mouseButton]
      if (other) this.#swap(slot, other)
    }
    if (mode === CLICK.throw && !this.#slots[CURSOR]) this.#take(slot, mouseButton ? all : 1)
  }

  /** Put back what lay on the pointer and in the crafting grid. */
  closeWindow(): void {
    for (const slot of [CURSOR, ...range(CRAFTING_RESULT + 1, ARMOUR_START)])
      this.#move(slot, STORAGE)
  }

  /** Send every slot next time, whatever the client is thought to have. */
  forgetRemote(): void {
    this.#sendsAll = true
    this.#changed = true
  }

  sendChanges(connection: Connection): void {
    if (!this.#changed) return
    const remote = this.#remote
    const differs = (slot: number) =>
      remote[slot]?.item !== this.#slots[slot]?.item ||
      remote[slot]?.count !== this.#slots[slot]?.count
    if (this.#sendsAll || differs(CURSOR)) {
      const items = this.#slots.map(toSlot)
      const carriedItem = items.pop()
      connection.send('window_items', { windowId: 0, stateId: ++this.#stateId, items, carriedItem })
    } else {
      for (const slot of range(0, CURSOR).filter(differs)) {
        const item = toSlot(this.#slots[slot])
        connection.send('set_slot', { windowId: 0, stateId: ++this.#stateId, slot, item })
      }
    }
    this.#remote = [...this.#slots]
    this.#changed = this.#sendsAll = false
  }

  #pickUp(slot: number, rightButton: boolean): void {
    const held = this.#slots[CURSOR]
    const there = this.#slots[slot]
    if (held && (!there || there.item === held.item)) {
      this.#take(CURSOR, this.#put(slot, held.item, rightButton ? 1 : held.count))
    } else if (!held && there && rightButton) {
      this.#put(CURSOR, there.item, this.#take(slot, Math.ceil(there.count / 2)))
    } else {
      this.#swap(slot, CURSOR)
    }
  }

  #move(slot: number, targets: number[]): void {
    const stack = this.#slots[slot]
    if (stack) this.#take(slot, stack.count - this.add(stack.item, stack.count, targets))
  }

  #swap(a: number, b: number): void {
    ;[this.#slots[a], this.#slots[b]] = [this.#slots[b], this.#slots[a]]
    this.#changed = true
  }

  /** Into a slot that is empty or holds the same item. Gives the number that fitted. */
  #put(slot: number, item: number, count: number): number {
    const before = this.#slots[slot]?.count ?? 0
    const fitting = Math.min(count, registry.items[item].stackSize - before)
    this.#slots[slot] = stackOf(item, before + fitting)
    this.#changed = true
    return fitting
  }

  #take(slot: number, count: number): number {
    const stack = this.#slots[slot]
    if (!stack) return 0
    this.#slots[slot] = stackOf(stack.item, stack.count - count)
    this.#changed = true
    return Math.min(count, stack.count)
  }
}
