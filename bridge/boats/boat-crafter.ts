// Making a boat from three logs of one tree. The spare planks make the handle of a stone
// axe, which fells the third log sooner and later breaks the boat at one blow.
import type { Body } from '../body/body.ts'
import { LIQUID, REPLACEABLE, SOLID } from '../game/blocks.ts'
import type { Cell } from '../game/grid.ts'
import type { EditPermissions } from '../messages.ts'
import { dig, place } from '../skills/block-actions.ts'
import { craft } from '../skills/crafting.ts'
import { nameAt, Queries } from '../skills/queries.ts'
import { ActionError, type Routine } from '../skills/routine.ts'
import { nearCell, reaching } from '../skills/walker/goals.ts'
import { Walker } from '../skills/walker/walker.ts'
import { AXE, carried, countOf, fetchDrops } from './items.ts'

const LOGS_LOOKED_AT = 200
/** A block of height costs as much as this many across. */
const CLIMB_BLOCKS = 3
const TRIED_RADIUS_BLOCKS = 4
const AXE_HEAD = 3
const CHOPPING_BLOCKS = 2.5
const WORKING_BLOCKS = 4
const PERMISSIONS: EditPermissions = {
  dig: true,
  scaffolding: ['dirt'],
  protected: [],
  dive: false,
  tunnel: false,
}
const AROUND = [0, 1, -1].flatMap((dy) =>
  [1, -1, 0, 2, -2].flatMap((dx) => [0, 1, -1].map((dz) => [dx, dy, dz])),
)

export class BoatCrafter {
  readonly #body: Body
  readonly #queries: Queries
  readonly #logs: string[]
  readonly #tried: Cell[] = []

  constructor(body: Body) {
    this.#body = body
    this.#queries = new Queries(body)
    this.#logs = Object.keys(body.bot.registry.itemsByName)
      .filter((name) => /(?<!chest)_boat$/.test(name))
      .map((name) => name.replace(/boat$/, 'log'))
  }

  /** The foot of the nearest trunk of three logs or more. */
  findTrunk(radius: number): Cell | undefined {
    const body = this.#body
    const { player, bot } = body
    const request = { bot: bot.username, names: this.#logs, radius, limit: LOGS_LOOKED_AT }
    const effort = ([x, y, z]: Cell) =>
      Math.hypot(x + 0.5 - player.x, z + 0.5 - player.z) + CLIMB_BLOCKS * Math.abs(y - player.y)
    return this.#queries
      .findBlocks(request)
      .found.filter(({ cell: [x, y, z], name, safe }) => {
        const isLog = (dy: number) => nameAt(body, [x, y + dy, z]) === name
        const tried = this.#tried.some(
          (it) => Math.hypot(it[0] - x, it[2] - z) < TRIED_RADIUS_BLOCKS,
        )
        const rooted = !isLog(-1) && this.#flags([x, y - 1, z]) & SOLID
        return safe && rooted && isLog(1) && isLog(2) && !tried
      })
      .map(({ cell }) => cell)
      .filter((cell) => effort(cell) <= radius + CLIMB_BLOCKS)
      .sort((a, b) => effort(a) - effort(b))[0]
  }

  *build(foot: Cell): Routine {
    const body = this.#body
    const [x, y, z] = foot
    this.#tried.push(foot)
    const log = nameAt(body, foot) as string
    const planks = log.replace(/log$/, 'planks')
    const gather = (count: number) =>
      fetchDrops(body, new RegExp(`^${log}$`), () => countOf(body, log) >= count)

    yield* this.#approach([x, y + 1, z], CHOPPING_BLOCKS)
    yield* dig(body, { do: 'dig', cell: foot, tool: null })
    yield* dig(body, { do: 'dig', cell: [x, y + 1, z], tool: null })
    // In the trunk's place both logs are in reach, and the third will fall on the bot.
    const inside = nearCell({ x, y, z, within: 0 })
    yield* new Walker(body, PERMISSIONS).walk(inside, true)
    yield* gather(2)
    yield* this.#craft([[log]], null, 2)
    yield* this.#craft([
      [planks, planks],
      [planks, planks],
    ])
    const table = yield* this.#setUpTable()
    if (!carried(body, AXE) && countOf(body, 'cobblestone') >= AXE_HEAD) {
      const [stone, stick] = ['cobblestone', 'stick']
      yield* this.#craft([[planks], [planks]])
      yield* this.#craft(
        [
          [stone, stone],
          [stone, stick],
          [null, stick],
        ],
        table,
      )
    }
    yield* this.#approach([x, y + 2, z], WORKING_BLOCKS)
    yield* dig(body, { do: 'dig', cell: [x, y + 2, z], tool: null })
    yield* gather(1)
    yield* this.#craft([[log]])
    yield* this.#approach(table, WORKING_BLOCKS)
    yield* this.#craft(
      [
        [planks, null, planks],
        [planks, planks, planks],
      ],
      table,
    )
  }

  *#approach(cell: Cell, reach: number): Routine {
    const body = this.#body
    const goal = reaching(body, {
      do: 'approach',
      cells: [cell],
      reach,
      seeing: true,
      permissions: PERMISSIONS,
    })
    const { x, y, z, onGround } = body.player
    if (onGround && goal.isMet(Math.floor(x), Math.round(y), Math.floor(z))) return
    yield* new Walker(body, PERMISSIONS).walk(goal, true)
  }

  #craft(rows: (string | null)[][], table: Cell | null = null, times = 1): Routine {
    return craft(this.#body, { do: 'craft', rows, times, table })
  }

  *#setUpTable(): Routine<Cell> {
    const body = this.#body
    const [x, y, z] = [body.player.x, body.player.y + 0.5, body.player.z].map(Math.floor)
    const cell = AROUND.map(([dx, dy, dz]): Cell => [x + dx, y + dy, z + dz]).find(
      ([x, y, z]) =>
        (this.#flags([x, y, z]) & (REPLACEABLE | LIQUID)) === REPLACEABLE &&
        (this.#flags([x, y - 1, z]) & (SOLID | REPLACEABLE)) === SOLID &&
        !body.hands.occupies(x, y, z),
    )
    if (!cell) throw new ActionError('found no place for a crafting table')
    const item = 'crafting_table'
    yield* place(body, {
      do: 'place',
      cell,
      item,
      against: null,
      half: null,
      looking: null,
      toward: null,
      sneaking: null,
    })
    return cell
  }

  #flags(cell: Cell): number {
    return this.#body.blocks.flagsOf(this.#body.grid.stateAt(...cell))
  }
}
