// What is left when a block is broken.
import { LIQUID, SOLID, WATER } from '../../../bridge/game/blocks.ts'
import type { Point } from '../net/packets.ts'
import { AIR, blockOf, blocks, parseState, propertiesOf } from '../terrain/registry.ts'
import type { World } from './world.ts'

const WATER_SOURCE = parseState('water')

export function breakBlock(world: World, location: Point): void {
  const state = world.stateAt(location)
  const below = blocks.flagsOf(world.stateAt({ ...location, y: location.y - 1 }))
  const melts = blockOf(state).name === 'ice' && below & (SOLID | LIQUID)
  world.setBlock(location, melts || blocks.flagsOf(state) & WATER ? WATER_SOURCE : AIR)

  // Doors and tall plants go as a whole.
  const { half } = propertiesOf(state)
  const other = { ...location, y: location.y + (half === 'lower' ? 1 : -1) }
  if ((half === 'lower' || half === 'upper') && blockOf(world.stateAt(other)) === blockOf(state)) {
    breakBlock(world, other)
  }
}
