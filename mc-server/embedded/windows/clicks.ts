// What each kind of click does in a window.
import { type Cell, fullCount, nameOf, store } from '../items/stack.ts'
import type { Click } from '../net/packets.ts'
import type { Inventory } from '../player/inventory.ts'
import type { Grid } from './grid.ts'
import { type Layout, shiftTargets } from './layouts.ts'

const OUTSIDE = -999
const OFF_HAND_BUTTON = 40
const MODE = { pickUp: 0, quickMove: 1, swap: 2, throw: 4, drag: 5, gather: 6 }
/** The low two bits of a drag's button. The next bit is set for the right mouse button. */
const DRAG = { start: 0, add: 1, end: 2 }

export class Clicks {
  readonly #layout: Layout
  readonly #inventory: Inventory
  #dragged: Set<Cell> | undefined

  constructor(layout: Layout, inventory: Inventory) {
    this.#layout = layout
    this.#inventory = inventory
  }

  apply({ slot, mouseButton, mode }: Click): void {
    const inventory = this.#inventory
    const { cells, grid } = this.#layout
    const cell: Cell | undefined = cells[slot]
    if (mode === MODE.drag) this.#drag(cell, mouseButton)
    else if (slot === OUTSIDE && mode === MODE.pickUp) {
      inventory.toss(inventory.cursor.take(mouseButton ? 1 : undefined))
    } else if (grid && cell === grid.result) this.#craft(grid, mode, mouseButton)
    else if (cell) this.#handle(cell, mode, mouseButton)
    grid?.refresh()
  }

  #handle(cell: Cell, mode: number, button: number): void {
    const inventory = this.#inventory
    const { cursor } = inventory
    if (mode === MODE.pickUp) pickUp(cell, cursor, button !== 0)
    if (mode === MODE.quickMove && cell.stack) {
      cell.take(store(cell.stack, shiftTargets(this.#layout, inventory, cell)))
    }
    if (mode === MODE.swap) swap(cell, this.#keyed(button) ?? cell)
    if (mode === MODE.throw && !cursor.stack) inventory.toss(cell.take(button ? undefined : 1))
    if (mode === MODE.gather && cursor.stack && !cell.stack) {
      const { cells, grid } = this.#layout
      for (const other of cells) if (other !== grid?.result) other.pour(cursor)
    }
  }

  /** A result is taken whole or not at all. A shift-click goes on while the same item comes. */
  #craft(grid: Grid, mode: number, button: number): void {
    const inventory = this.#inventory
    const made = grid.result.stack
    if (!made) return
    const keyed = this.#keyed(button)
    const throws = mode === MODE.throw && !inventory.cursor.stack
    let targets: Cell[] = []
    if (mode === MODE.pickUp) targets = [inventory.cursor]
    if (mode === MODE.quickMove) targets = shiftTargets(this.#layout, inventory, grid.result)
    if (mode === MODE.swap && keyed && !keyed.stack) targets = [keyed]
    do {
      if (throws) inventory.toss(made)
      else if (targets.reduce((room, cell) => room + cell.room(made), 0) < made.count) return
      else store(made, targets)
      for (const vessel of grid.craft()) inventory.give(vessel)
    } while (mode === MODE.quickMove && grid.result.stack === made)
  }

  #drag(cell: Cell | undefined, button: number): void {
    const { cursor } = this.#inventory
    const held = cursor.stack
    const stage = button & 3
    if (stage === DRAG.start) this.#dragged = new Set()
    const dragged = this.#dragged
    if (!held || !dragged) return
    if (stage === DRAG.add && cell?.accepts(nameOf(held)) && dragged.size < held.count) {
      if (!cell.stack || cell.stack.item === held.item) dragged.add(cell)
    }
    if (stage !== DRAG.end) return
    const share = button & 4 ? 1 : Math.floor(held.count / dragged.size)
    for (const target of dragged) cursor.pour(target, share)
    this.#dragged = undefined
  }

  /** The cell that a number key, or the key for the off hand, stands for. */
  #keyed(button: number): Cell | undefined {
    return button === OFF_HAND_BUTTON ? this.#inventory.offHand : this.#inventory.hotbar[button]
  }
}

function pickUp(cell: Cell, cursor: Cell, rightButton: boolean): void {
  const held = cursor.stack
  const there = cell.stack
  if (!held) cell.pour(cursor, there && rightButton ? Math.ceil(there.count / 2) : undefined)
  else if (!cell.accepts(nameOf(held))) cell.pour(cursor)
  else if (there && there.item !== held.item) swap(cell, cursor)
  else cursor.pour(cell, rightButton ? 1 : fullCount(held))
}

/** `other` must be a cell that takes anything. */
export function swap(cell: Cell, other: Cell): void {
  if (other.stack && !cell.accepts(nameOf(other.stack))) return
  ;[cell.stack, other.stack] = [other.stack, cell.stack]
}
