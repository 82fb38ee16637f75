import { NONE, type Survey } from './survey.ts'

const TOLL_TICKS = 40
const REMEMBERED = 64

/** The latest places where the bot stalled or was sent back, which plans then pay to enter. */
export class Setbacks {
  private readonly places: { x: number; z: number }[] = []

  add(x: number, z: number): void {
    if (this.places.push({ x, z }) > REMEMBERED) this.places.shift()
  }

  /** Write each column's toll. It doubles with every setback there. */
  mark(survey: Survey, tolls: Uint16Array): void {
    tolls.fill(0)
    for (const { x, z } of this.places) {
      const column = survey.columnAt(x, z)
      if (column !== NONE) tolls[column] = Math.min(2000, 2 * tolls[column] + TOLL_TICKS)
    }
  }
}
