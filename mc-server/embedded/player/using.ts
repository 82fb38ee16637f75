// A right click on a block that answers it, or with an item that does something by itself.
import { BOAT_ITEMS, launch } from '../entities/boat.ts'
import { nameOf } from '../items/stack.ts'
import type { Point } from '../net/packets.ts'
import { blockOf, propertiesOf, withProperties } from '../terrain/registry.ts'
import { swap } from '../windows/clicks.ts'
import { MENUS } from '../windows/layouts.ts'
import { beside, DOWN, UP } from '../world/faces.ts'
import type { Player } from './player.ts'
import { exists } from './reach.ts'

const HINGED = /^(?!iron_).*_(door|trapdoor|fence_gate)$/

/** Says whether the block took the click. Sneaking with an item in hand passes it over. */
export function useBlock(player: Player, location: Point): boolean {
  const { world, body, inventory, avatar, screen } = player
  if (avatar.gone || !exists(player, location)) return false
  if (body.sneaking && (inventory.hand().stack || inventory.offHand.stack)) return false
  const state = world.stateAt(location)
  const menu = MENUS[blockOf(state).name]
  if (menu) screen.open(menu, location)
  if (!HINGED.test(blockOf(state).name)) return menu !== undefined
  const { open, half } = propertiesOf(state)
  const otherHalf = { lower: [UP], upper: [DOWN] }[half] ?? []
  for (const place of [location, ...otherHalf.map((face) => beside(location, face))]) {
    const there = world.stateAt(place)
    if (blockOf(there) !== blockOf(state)) continue
    world.setBlock(place, withProperties(there, { open: String(open === 'false') }))
  }
  return true
}

export function useItem(player: Player, hand: number): void {
  const { inventory, vitals, avatar } = player
  const cell = inventory.hand(hand)
  const name = nameOf(cell.stack)
  if (avatar.gone) return
  const worn = inventory.armour.find(({ accepts }) => accepts(name))
  if (worn) swap(worn, cell)
  else if (BOAT_ITEMS.includes(name)) launch(player, cell)
  else vitals.hunger.startMeal(hand)
}
