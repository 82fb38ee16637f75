// A crafting grid and the slot that shows what it makes.
import { craftingResult } from '../items/recipes.ts'
import { Cell, emptyCells, nameOf, type Stack, stackOf } from '../items/stack.ts'

const EMPTIES: Record<string, string> = { milk_bucket: 'bucket', honey_bottle: 'glass_bottle' }

export class Grid {
  /** Only a preview: the item exists once `craft` has spent its ingredients. */
  readonly result = new Cell(() => false)
  readonly cells: Cell[]

  constructor(width: number) {
    this.cells = emptyCells(width * width)
  }

  /** Call when the cells may have changed. */
  refresh(): void {
    this.result.stack = craftingResult(this.cells.map(({ stack }) => stack?.item))
  }

  /** Spend one of each ingredient. Gives the emptied vessels that found no room in the grid. */
  craft(): Stack[] {
    const homeless = this.cells.flatMap((cell) => {
      const empty = EMPTIES[nameOf(cell.take(1))]
      return empty && !cell.put(stackOf(empty)) ? [stackOf(empty)] : []
    })
    this.refresh()
    return homeless
  }
}
