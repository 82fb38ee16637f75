// Runs the primitives of skills on one bot, one at a time, and answers queries between them.

import { BoatMover } from '../boats/boat-mover.ts'
import type { Body } from '../body/body.ts'
import type { Crew } from '../clocks/crew.ts'
import { Lockstep } from '../clocks/lockstep.ts'
import type {
  ActionResult,
  Observed,
  Perform,
  Performed,
  Primitive,
  Travel as TravelAction,
} from '../messages.ts'
import type { Mover } from '../movers/mover.ts'
import { Travel } from '../movers/travel.ts'
import { lieDown } from '../skills/bed.ts'
import { dig, equip, place } from '../skills/block-actions.ts'
import { shoot } from '../skills/bow.ts'
import { ChatSender, listen } from '../skills/chat.ts'
import { Combat } from '../skills/combat.ts'
import { craft, toss, useFurnace } from '../skills/crafting.ts'
import { getAway } from '../skills/escape.ts'
import { guard } from '../skills/guard.ts'
import { handOver } from '../skills/hand-over.ts'
import { Queries } from '../skills/queries.ts'
import { cast } from '../skills/rod.ts'
import { ActionError, pause, type Routine, RoutineActivity } from '../skills/routine.ts'
import { lookAt } from '../skills/sight.ts'
import { putOn, transfer } from '../skills/storage.ts'
import { use } from '../skills/use.ts'
import { nearCell, reaching } from '../skills/walker/goals.ts'
import { Walker } from '../skills/walker/walker.ts'
import { askForWindow } from '../skills/windows.ts'

const REASONS = { done: '', late: 'it took too long', cancelled: 'cancelled', died: 'the bot died' }
const CATCH_UP_MS = 2000

export class PrimitiveExecutor {
  readonly queries: Queries
  readonly #body: Body
  readonly #mover: Mover
  readonly #combat: Combat
  readonly #chat: ChatSender
  #boatMover: BoatMover | undefined
  #contents: ActionResult['contents'] = {}

  constructor(body: Body, mover: Mover, crew: Crew, hear: (player: string, text: string) => void) {
    this.#body = body
    this.#mover = mover
    this.#combat = new Combat(body)
    this.queries = new Queries(body, this.#combat.kills)
    this.#chat = new ChatSender(body)
    if (body.clock instanceof Lockstep) body.clock.joinCrew(crew)
    listen(body.bot, hear)
  }

  setActive(active: boolean): void {
    const { clock } = this.#body
    if (clock instanceof Lockstep) clock.active = active
    clock.wake()
  }

  async perform({ action, limit_ticks }: Perform): Promise<Performed> {
    const body = this.#body
    const deadline = body.time + limit_ticks
    const activity = new RoutineActivity(
      this.#treadingWater(this.#routine(action)),
      () => body.time >= deadline,
    )
    const edits: Pick<ActionResult, 'dug' | 'placed'> = { dug: [], placed: [] }
    const contents = {}
    if (!body.busy) {
      body.hands.onEdit = (edit, x, y, z) => edits[edit].push([x, y, z])
      this.#contents = contents
    }
    const ended = (await body.perform(activity)) as ActionResult['outcome'] | 'budget'
    const outcome = ended === 'budget' ? 'late' : ended
    const reason = outcome === 'failed' ? activity.reason : REASONS[outcome]
    const boat = this.#boatMover?.status ?? 'none'
    return { acted: { outcome, reason, ...edits, contents, boat, state: this.queries.state() } }
  }

  say(text: string): void {
    this.#chat.say(text)
  }

  cancel(): void {
    this.#body.interrupt('cancelled')
  }

  async catchUp(): Promise<Observed> {
    const { clock, bot } = this.#body
    if (clock instanceof Lockstep) await clock.settle(() => true)
    else if (!this.#body.busy) {
      await new Promise<void>((heard) => {
        askForWindow(bot, heard)
        setTimeout(heard, CATCH_UP_MS)
      })
    }
    return { state: this.queries.state() }
  }

  /** A bot treads water unless the action steers it otherwise. */
  *#treadingWater(routine: Routine): Routine {
    const { controls, player } = this.#body
    try {
      for (;;) {
        controls.jump = player.inWater
        this.#chat.flush()
        const step = routine.next()
        if (step.done) return
        yield step.value
      }
    } finally {
      routine.return()
    }
  }

  *#routine(action: Primitive): Routine {
    const body = this.#body
    if (this.#boatMover && action.do !== 'travel') yield* this.#boatMover.disembark()
    switch (action.do) {
      case 'go':
        return yield* new Walker(body, action.permissions).walk(nearCell(action), true)
      case 'approach':
        return yield* new Walker(body, action.permissions).walk(reaching(body, action), true)
      case 'travel':
        return yield* this.#travel(action)
      case 'chase':
        return yield* this.#combat.chase(action)
      case 'fight':
        return yield* this.#combat.fight(action)
      case 'escape':
        return yield* getAway(body, action)
      case 'shoot_arrow':
        return yield* shoot(body, action, this.#combat.kills)
      case 'dig':
        return yield* dig(body, action)
      case 'place':
        return yield* place(body, action)
      case 'equip':
        return equip(body, action.item)
      case 'put_on':
        return yield* putOn(body, action)
      case 'transfer':
        return yield* transfer(body, action, this.#contents)
      case 'lie_down':
        return yield* lieDown(body, action, () => this.queries.timesInBed++)
      case 'cast':
        return yield* cast(body)
      case 'craft':
        return yield* craft(body, action)
      case 'use_furnace':
        return yield* useFurnace(body, action)
      case 'use':
        return yield* use(body, action)
      case 'toss':
        return yield* toss(body, action)
      case 'hand_over':
        return yield* handOver(body, action)
      case 'look':
        return lookAt(body, action.x, action.y, action.z)
      case 'chat':
        this.#chat.say(action.text)
        while (this.#chat.waiting) yield
        return
      case 'guarded':
        return yield* guard(body, action, this.#routine(action.action))
      case 'wait':
        return yield* pause(action.ticks - 1)
    }
  }

  *#travel({ waypoints, until_biome, by_boat }: TravelAction): Routine {
    const way = {
      waypoints: waypoints.map(([x, z, tolerance]) => ({ x, z, tolerance, limit_ticks: Infinity })),
      until_biome,
      by_boat,
    }
    if (by_boat) this.#boatMover ??= new BoatMover(this.#body, this.#mover)
    const travel = this.#boatMover?.move(way) ?? new Travel(this.#body, this.#mover, way)
    try {
      do {
        travel.steer()
        yield () => travel.outcome() === 'arrived'
      } while (travel.outcome() !== 'stuck')
      throw new ActionError('found no way there')
    } finally {
      travel.stop()
    }
  }
}
