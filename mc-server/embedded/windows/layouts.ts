// The slots of each kind of window, in the protocol's order.
import { fuelTicks, smeltingProduct } from '../../../bridge/game/smelting.ts'
import { type Cell, emptyCells, nameOf } from '../items/stack.ts'
import type { Point } from '../net/packets.ts'
import type { Inventory } from '../player/inventory.ts'
import type { Player } from '../player/player.ts'
import { Furnace } from '../world/furnace.ts'
import { Grid } from './grid.ts'

const CHEST_SLOTS = 27

export interface Layout {
  cells: Cell[]
  /** A window without one shows a container, which other players can open too. */
  grid?: Grid
  /** Where a shift-click sends a stack from the player's storage, if not across that storage. */
  intake(item: string): Cell[]
  gauges?(): number[]
}

export interface Menu {
  /** The protocol's number for this kind of window. */
  type: number
  title: string
  open(player: Player, location: Point): Layout
}

export function ownLayout({ grid, armour, storage, offHand }: Inventory): Layout {
  return {
    cells: [grid.result, ...grid.cells, ...armour, ...storage, offHand],
    grid,
    intake: (item) => armour.filter((cell) => !cell.stack && cell.accepts(item)),
  }
}

function table({ inventory }: Player): Layout {
  const grid = new Grid(3)
  return {
    cells: [grid.result, ...grid.cells, ...inventory.storage],
    grid,
    intake: () => grid.cells,
  }
}

function furnace({ inventory, world }: Player, location: Point): Layout {
  const furnace = world.containers.at(location, () => new Furnace())
  return {
    cells: [...furnace.cells, ...inventory.storage],
    intake: (item) =>
      smeltingProduct(item) ? [furnace.input] : fuelTicks(item) ? [furnace.fuel] : [],
    gauges: () => furnace.gauges,
  }
}

function chest({ inventory, world }: Player, location: Point): Layout {
  const { cells } = world.containers.at(location, () => ({ cells: emptyCells(CHEST_SLOTS) }))
  return { cells: [...cells, ...inventory.storage], intake: () => cells }
}

/** By the name of the block that opens it. */
export const MENUS: Record<string, Menu | undefined> = {
  barrel: { type: 2, title: 'container.barrel', open: chest },
  chest: { type: 2, title: 'container.chest', open: chest },
  crafting_table: { type: 11, title: 'container.crafting', open: table },
  furnace: { type: 13, title: 'container.furnace', open: furnace },
}

/** The cells that a shift-click on this one fills, in order. */
export function shiftTargets(layout: Layout, inventory: Inventory, cell: Cell): Cell[] {
  const { storage, hotbar, main } = inventory
  if (!storage.includes(cell)) {
    const isOutput = !cell.accepts(nameOf(cell.stack))
    return isOutput || (!layout.grid && !layout.gauges) ? storage.toReversed() : storage
  }
  const intake = layout.intake(nameOf(cell.stack))
  return intake.length > 0 ? intake : hotbar.includes(cell) ? main : hotbar
}
