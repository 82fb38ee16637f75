// What a player carries.
import { ARMOUR_PIECES } from '../items/armour.ts'
import { Cell, emptyCells, nameOf, type Stack, store } from '../items/stack.ts'
import { registry } from '../terrain/registry.ts'
import { Grid } from '../windows/grid.ts'

export class Inventory {
  readonly hotbar = emptyCells(9)
  readonly main = emptyCells(27)
  /** In the order in which windows show it. */
  readonly storage = [...this.main, ...this.hotbar]
  /** From the head down. */
  readonly armour = ARMOUR_PIECES.map((piece) => new Cell((name) => name.endsWith(`_${piece}`)))
  readonly offHand = new Cell()
  readonly grid = new Grid(2)
  /** The stack on the mouse pointer. */
  readonly cursor = new Cell()
  /** What has left the inventory and enters the world at the next tick. */
  readonly tossed: Stack[] = []
  readonly #fillingOrder = [...this.hotbar, ...this.main]
  readonly #all = [
    ...this.#fillingOrder,
    ...this.grid.cells,
    ...this.armour,
    this.offHand,
    this.cursor,
  ]
  #selected = this.hotbar[0]

  select(hotbarSlot: number): void {
    this.#selected = this.hotbar[hotbarSlot] ?? this.#selected
  }

  /** Hand 0 is the main one. */
  hand(hand = 0): Cell {
    return hand ? this.offHand : this.#selected
  }

  /** Gives the number that fitted. */
  add(stack: Stack): number {
    const inHand = [this.#selected, this.offHand].filter((cell) => cell.stack)
    return store(stack, [...inHand, ...this.#fillingOrder])
  }

  /** Like `add`, and what does not fit is thrown. */
  give(stack: Stack | undefined): void {
    if (stack) this.toss({ ...stack, count: stack.count - this.add(stack) })
  }

  toss(stack: Stack | undefined): void {
    if (stack?.count) this.tossed.push(stack)
  }

  /** Spend uses of the tool or armour in a cell. It breaks with its last. */
  wear(cell: Cell, uses: number): void {
    const { stack } = cell
    const lifetime = stack && registry.items[stack.item].maxDurability
    if (!lifetime) return
    const wear = (stack.wear ?? 0) + uses
    cell.stack = wear < lifetime ? { ...stack, wear } : undefined
  }

  /** Take out up to `limit` of one item, or of all. */
  remove(item?: number, limit = Number.POSITIVE_INFINITY): Stack[] {
    const removed = this.#all.flatMap((cell) => {
      const stack = item === undefined || cell.stack?.item === item ? cell.take(limit) : undefined
      limit -= stack?.count ?? 0
      return stack ?? []
    })
    this.grid.refresh()
    return removed
  }

  counts(): Record<string, number> {
    const counts: Record<string, number> = {}
    for (const { stack } of this.#all) {
      if (stack) counts[nameOf(stack)] = (counts[nameOf(stack)] ?? 0) + stack.count
    }
    return counts
  }
}
