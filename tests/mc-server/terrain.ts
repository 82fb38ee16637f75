// Terrain for tests, in the form that biome/columns.py defines.

export const BIOMES = [
  'plains',
  'desert',
  'forest',
  'ocean',
  'river',
  'taiga',
  'swamp',
  'jungle',
  'beach',
  'cherry_grove',
]

/** `block(x, y, z)` gives an index into `states`, and `biome(cellX, cellY, cellZ)` one into BIOMES. */
export function encodeColumn(chunkX, chunkZ, block, biome) {
  const parts = []
  for (let section = 0; section < 24; section++) {
    const palette = new Map()
    const indices = Array.from({ length: 4096 }, (_, i) => {
      const state = block(
        chunkX * 16 + (i & 15),
        section * 16 - 64 + (i >> 8),
        chunkZ * 16 + ((i >> 4) & 15),
      )
      if (!palette.has(state)) palette.set(state, palette.size)
      return palette.get(state)
    })
    parts.push(Uint16Array.of(palette.size, ...palette.keys()))
    if (palette.size > 1) parts.push((palette.size > 256 ? Uint16Array : Uint8Array).from(indices))
  }
  return {
    chunk_x: chunkX,
    chunk_z: chunkZ,
    blocks: Buffer.concat(parts.map((part) => Buffer.from(part.buffer))),
    biomes: Buffer.from(
      Array.from({ length: 96 * 16 }, (_, i) =>
        biome(chunkX * 4 + (i & 3), (i >> 4) - 16, chunkZ * 4 + ((i >> 2) & 3)),
      ),
    ),
  }
}

const FLAT = encodeColumn(
  0,
  0,
  (_, y) => (y < 63 ? 1 : y === 63 ? 2 : 0),
  () => 0,
)

/** Players stand at y 64. */
export function flat(chunks) {
  return {
    states: ['air', 'stone', 'dirt'],
    columns: chunks.map(([chunk_x, chunk_z]) => ({ ...FLAT, chunk_x, chunk_z })),
  }
}
