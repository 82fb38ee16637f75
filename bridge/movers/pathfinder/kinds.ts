// What the library reads from a block, worked out once for each block state.
import type { Bot } from 'mineflayer'
import { blockClass } from '../../body/surroundings.ts'

export interface Kind {
  type: number
  name: string
  shapes: number[][]
  boundingBox: string
}

const byVersion = new WeakMap<object, Kinds>()

export class Kinds {
  readonly #registry: Bot['registry']
  readonly #known = new Map<number, Kind>()

  static of(registry: Bot['registry']): Kinds {
    const kinds = byVersion.get(registry.blocksArray) ?? new Kinds(registry)
    byVersion.set(registry.blocksArray, kinds)
    return kinds
  }

  private constructor(registry: Bot['registry']) {
    this.#registry = registry
  }

  get(state: number): Kind | undefined {
    if (state < 0) return undefined
    let kind = this.#known.get(state)
    if (!kind) {
      kind = blockClass(this.#registry).fromStateId(state, 0)
      this.#known.set(state, kind)
    }
    return kind
  }
}
