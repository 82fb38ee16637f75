// What the orchestrator's camera has been told of the blocks round a bot, and what is new.
import type { Body } from '../body/body.ts'
import { AIR } from '../body/chunks.ts'
import type { Scenery } from './messages.ts'
import { propertiesOf } from './states.ts'

/** As in biome/columns.py, which gives the format of a column. */
const MIN_Y = -64
const SECTIONS = 24
const SECTION_BLOCKS = 4096
/** After more changes than this, it is cheaper to send the column again. */
const MAX_CHANGES = 64
const NO_BIOMES = Buffer.alloc(0)

interface Known {
  chunkX: number
  chunkZ: number
  /** Null if the whole column is out of date. */
  changes: Scenery['changes'] | null
}

const indices = new Uint16Array(SECTION_BLOCKS)
const places = new Int32Array(1 << 16).fill(-1)

export class SceneryFeed {
  readonly #body: Body
  readonly #known = new Map<string, Known>()
  readonly #numbers = new Map<number, number>()
  readonly #newStates: string[] = []
  #centre = ''
  #stale = true

  constructor(body: Body) {
    this.#body = body
    const { bot } = body
    bot.on('chunkColumnLoad', ({ x, z }) => {
      const known = this.#known.get(keyOf(x >> 4, z >> 4))
      if (known) known.changes = null
      this.#stale = true
    })
    bot.on('blockUpdate', (_, { position: { x, y, z }, stateId }) => {
      const known = this.#known.get(keyOf(x >> 4, z >> 4))
      if (!known?.changes) return
      if (known.changes.push([x, y, z, stateId]) > MAX_CHANGES) known.changes = null
      this.#stale = true
    })
    for (const packet of ['unload_chunk', 'respawn']) {
      bot._client.on(packet, () => {
        this.#stale = true
      })
    }
  }

  /** Start again, for a camera that knows nothing. */
  forget(): void {
    this.#known.clear()
    this.#numbers.clear()
    this.#stale = true
  }

  news(viewChunks: number): Omit<Scenery, 'bot'> | undefined {
    const { player, grid } = this.#body
    const [centreX, centreZ] = [Math.floor(player.x) >> 4, Math.floor(player.z) >> 4]
    if (!this.#stale && this.#centre === keyOf(centreX, centreZ)) return undefined
    this.#stale = false
    this.#centre = keyOf(centreX, centreZ)

    const gone: Scenery['gone'] = []
    const columns: Scenery['columns'] = []
    const changes: Scenery['changes'] = []
    for (const [key, { chunkX, chunkZ }] of this.#known) {
      const apart = Math.max(Math.abs(chunkX - centreX), Math.abs(chunkZ - centreZ))
      if (apart <= viewChunks && grid.covers(16 * chunkX, 16 * chunkZ)) continue
      this.#known.delete(key)
      gone.push([chunkX, chunkZ])
    }
    for (let chunkZ = centreZ - viewChunks; chunkZ <= centreZ + viewChunks; chunkZ++) {
      for (let chunkX = centreX - viewChunks; chunkX <= centreX + viewChunks; chunkX++) {
        if (!grid.covers(16 * chunkX, 16 * chunkZ)) continue
        const changed = this.#known.get(keyOf(chunkX, chunkZ))?.changes
        for (const [x, y, z, state] of changed ?? []) changes.push([x, y, z, this.#number(state)])
        if (!changed) {
          const blocks = this.#encodeColumn(chunkX, chunkZ)
          columns.push({ chunk_x: chunkX, chunk_z: chunkZ, blocks, biomes: NO_BIOMES })
        }
        this.#known.set(keyOf(chunkX, chunkZ), { chunkX, chunkZ, changes: [] })
      }
    }
    const states = this.#newStates.splice(0)
    const first_state = this.#numbers.size - states.length
    return { x: player.x, z: player.z, first_state, states, columns, gone, changes }
  }

  #encodeColumn(chunkX: number, chunkZ: number): Buffer {
    const parts: Uint8Array[] = []
    for (let y = MIN_Y; y < MIN_Y + 16 * SECTIONS; y += 16) {
      const states = this.#body.grid.sectionAt(chunkX, y, chunkZ)
      const palette = states ? index(states) : [AIR]
      const numbers = palette.map((state) => this.#number(state))
      parts.push(new Uint8Array(Uint16Array.of(palette.length, ...numbers).buffer))
      if (palette.length > 256) parts.push(new Uint8Array(indices.slice().buffer))
      else if (palette.length > 1) parts.push(new Uint8Array(indices))
    }
    return Buffer.concat(parts)
  }

  #number(state: number): number {
    let number = this.#numbers.get(state)
    if (number === undefined) {
      number = this.#numbers.size
      this.#numbers.set(state, number)
      const { registry } = this.#body.bot
      const listed = Object.entries(propertiesOf(registry, state)).map((pair) => pair.join('='))
      const name = registry.blocksByStateId[state]?.name ?? 'unknown'
      this.#newStates.push(listed.length > 0 ? `${name}[${listed}]` : name)
    }
    return number
  }
}

/** Returns a section's palette, and leaves each block's place in it in `indices`. */
function index(states: Uint16Array): number[] {
  const palette: number[] = []
  for (let i = 0; i < SECTION_BLOCKS; i++) {
    const state = states[i]
    if (places[state] < 0) places[state] = palette.push(state) - 1
    indices[i] = places[state]
  }
  for (const state of palette) places[state] = -1
  return palette
}

function keyOf(chunkX: number, chunkZ: number): string {
  return `${chunkX},${chunkZ}`
}
