// Many changes to one chunk's blocks, in as few packets as the protocol allows.
import { blockAt, MIN_Y } from '../terrain/column.ts'
import { encode } from './packets.ts'

/** Each change is a `blockIndex` and the new state. */
export function encodeChanges(
  chunkX: number,
  chunkZ: number,
  changes: Iterable<[number, number]>,
): Buffer[] {
  return [...Map.groupBy(changes, ([index]) => index >> 12)].map(([section, edits]) => {
    const [[first, type]] = edits
    if (edits.length === 1)
      return encode('block_change', { location: blockAt(chunkX, chunkZ, first), type })
    return encode('multi_block_change', {
      chunkCoordinates: { x: chunkX, y: section + MIN_Y / 16, z: chunkZ },
      records: edits.map(
        ([i, state]) => (state << 12) | ((i & 15) << 8) | (i & 0xf0) | ((i >> 8) & 15),
      ),
    })
  })
}
