// Which blocks a player may work on.
import { UNLOADED } from '../../../bridge/game/grid.ts'
import type { Point } from '../net/packets.ts'
import { END_Y, MIN_Y } from '../terrain/column.ts'
import type { Player } from './player.ts'

/** From the eyes to the block's middle. The server allows more than the client's 4.5. */
const REACH_BLOCKS = 6

export function reaches({ body }: Player, { x, y, z }: Point): boolean {
  const dy = body.y + body.eyeHeight - y - 0.5
  return (body.x - x - 0.5) ** 2 + dy ** 2 + (body.z - z - 0.5) ** 2 <= REACH_BLOCKS ** 2
}

export function exists({ world }: Player, { x, y, z }: Point): boolean {
  return y >= MIN_Y && y < END_Y && world.layer.stateAt(x, y, z) !== UNLOADED
}

/** Tell a client what a block really is, since it may have predicted a change. */
export function remind(player: Player, location: Point): void {
  if (!player.view.shows(location) || !exists(player, location)) return
  player.connection.send('block_change', { location, type: player.world.stateAt(location) })
}
