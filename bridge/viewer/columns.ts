// A body's chunks in the form that prismarine-viewer reads.
import chunkFor from 'prismarine-chunk'
import type { Vec3 } from 'vec3'
import type { Body } from '../body/body.ts'

interface ViewerColumn {
  load(bytes: Buffer): void
  setBlockStateId(at: Vec3, state: number): void
}

type ColumnLoader = (registry: object) => new (shape: object) => ViewerColumn

export function viewerWorld({ bot, grid }: Body): object {
  const Column = (chunkFor as unknown as ColumnLoader)(bot.registry)
  const edited = new Map<string, Vec3>()
  bot.on('blockUpdate', (_, { position }) => {
    edited.set(String(position), position)
  })
  return {
    raycast: () => null,
    getColumnAt({ x, z }: Vec3): ViewerColumn | undefined {
      const bytes = grid.bytesAt(x >> 4, z >> 4)
      if (!bytes) return undefined
      const column = new Column({ minY: grid.minY, worldHeight: grid.endY - grid.minY })
      column.load(bytes)
      for (const at of edited.values()) {
        if (at.x >> 4 !== x >> 4 || at.z >> 4 !== z >> 4) continue
        column.setBlockStateId(at.offset(-x, 0, -z), grid.stateAt(at.x, at.y, at.z))
      }
      return column
    },
  }
}
