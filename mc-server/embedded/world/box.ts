import type { Block } from '../messages.ts'
import type { Point } from '../net/packets.ts'

/** The blocks between two corners, both included. */
export class Box {
  readonly #low: number[]
  readonly #high: number[]

  constructor(a: Point, b: Point) {
    ;[this.#low, this.#high] = [Math.min, Math.max].map((pick) =>
      (['x', 'y', 'z'] as const).map((axis) => pick(a[axis], b[axis])),
    )
  }

  get volume(): number {
    return this.#low.reduce((product, start, axis) => product * (this.#high[axis] - start + 1), 1)
  }

  /** The block is in the box and not on any of its faces. */
  surrounds(block: Block): boolean {
    return block.every((at, axis) => at > this.#low[axis] && at < this.#high[axis])
  }

  /** x changes fastest, then z, then y. */
  blocks(): Block[] {
    const [low, high] = [this.#low, this.#high]
    const blocks: Block[] = []
    for (let y = low[1]; y <= high[1]; y++) {
      for (let z = low[2]; z <= high[2]; z++) {
        for (let x = low[0]; x <= high[0]; x++) blocks.push([x, y, z])
      }
    }
    return blocks
  }
}
