// The calls of orchestrator/wire/raw_control.py, which control a body tick by tick.

import type { Body } from '../body/body.ts'
import { Lockstep } from '../clocks/lockstep.ts'
import type {
  FindNearestBlock,
  Glance,
  Glimpse,
  Rearrange,
  Respawn,
  RunTicks,
  Sensed,
  Steer,
  TakeControl,
} from '../messages.ts'
import { BlockUpdateFeed } from '../raw-control/block-updates.ts'
import { InputPlayer } from '../raw-control/input-player.ts'
import { findNearestBlock } from '../raw-control/nearest-block.ts'
import { rearrange } from '../raw-control/rearrange.ts'
import { Sensors } from '../raw-control/sensors.ts'
import type { BotSession } from '../session.ts'

const RESPAWN_VIEW_BLOCKS = 16

type Emit = (event: 'block_updates', args: object) => void

class ControlledBot {
  readonly inputPlayer: InputPlayer
  readonly #body: Body
  readonly #sensors: Sensors
  readonly #blockUpdates: BlockUpdateFeed
  readonly #emit: Emit
  readonly #lockstep: boolean
  #request: TakeControl

  constructor(body: Body, request: TakeControl, emit: Emit) {
    this.#body = body
    this.#request = request
    this.#emit = emit
    this.#lockstep = body.clock instanceof Lockstep
    this.inputPlayer = new InputPlayer(body, this.#lockstep)
    this.#sensors = new Sensors(body)
    this.#blockUpdates = new BlockUpdateFeed(body)
  }

  begin(request: TakeControl): Sensed {
    this.#request = request
    this.#blockUpdates.forget()
    return this.#sense()
  }

  async runTicks({ plan, ticks }: RunTicks): Promise<Sensed> {
    if (plan) this.inputPlayer.follow(plan)
    if (ticks > 0 || (this.#lockstep && this.inputPlayer.playing))
      await this.inputPlayer.waitTicks(ticks)
    // What a console command did may still be on its way.
    else if (this.#lockstep) await this.#body.settle('in the world', () => true, 0)
    else this.#body.checkConnection()
    return this.#sense()
  }

  async respawn(): Promise<Sensed> {
    const body = this.#body
    if (body.health <= 0) {
      await this.inputPlayer.release()
      const before = body.corrections
      body.bot.respawn()
      // A lockstep server acts on the request only when the bot waits for its answer.
      const back = () => this.#lockstep || (body.health > 0 && body.corrections > before)
      await body.settle('back in the world', back, RESPAWN_VIEW_BLOCKS)
    }
    return this.#sense()
  }

  #sense(): Sensed {
    const { bot, senses } = this.#request
    const update = senses.view_chunks > 0 && this.#blockUpdates.update(senses.view_chunks)
    if (update) this.#emit('block_updates', { bot, ...update })
    // A biome that a step entered must be heard of with that step, whatever the wall clock says.
    this.#body.recorder?.report()
    return this.#sensors.read(senses, this.inputPlayer.windows.busy)
  }
}

export function rawControlCalls(sessionOf: (bot: string) => BotSession, emit: Emit) {
  const controlledBots = new WeakMap<BotSession, ControlledBot>()

  const eyes = new WeakMap<Body, [Sensors, BlockUpdateFeed]>()

  async function glance({ bot, view_chunks }: Glance): Promise<Glimpse> {
    const { body } = await sessionOf(bot).joined
    const [sensors, feed] = eyes.get(body) ?? [new Sensors(body), new BlockUpdateFeed(body)]
    eyes.set(body, [sensors, feed])
    const update = feed.update(view_chunks)
    const senses = { view_chunks, entity_blocks: 16 * view_chunks, ray_blocks: 0, grids: [] }
    return { sensed: sensors.read(senses, false), blocks: update ? { bot, ...update } : null }
  }

  function controlledBot(bot: string): ControlledBot {
    const controlled = controlledBots.get(sessionOf(bot))
    if (!controlled) throw new Error(`${bot} cannot be driven before take_control`)
    return controlled
  }

  async function takeControl(request: TakeControl): Promise<Sensed> {
    const session = sessionOf(request.bot)
    const { body } = await session.joined
    const controlled = controlledBots.get(session) ?? new ControlledBot(body, request, emit)
    controlledBots.set(session, controlled)
    await controlled.inputPlayer.release()
    await session.arrive(request.at)
    return controlled.begin(request)
  }

  return {
    glance,
    take_control: takeControl,
    steer: ({ bot, plan }: Steer) => controlledBot(bot).inputPlayer.follow(plan),
    run_ticks: (request: RunTicks) => controlledBot(request.bot).runTicks(request),
    respawn: ({ bot }: Respawn) => controlledBot(bot).respawn(),
    rearrange: async (call: Rearrange) => rearrange((await sessionOf(call.bot).joined).body, call),
    find_nearest_block: async (call: FindNearestBlock) =>
      findNearestBlock((await sessionOf(call.bot).joined).body, call),
  }
}
