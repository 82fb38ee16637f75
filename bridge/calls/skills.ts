// The calls of orchestrator/wire/skills.py. bridge/skills/ is loaded by the first of them.

import { Crew } from '../clocks/crew.ts'
import { Lockstep } from '../clocks/lockstep.ts'
import type * as wire from '../messages.ts'
import type { BotSession } from '../session.ts'
import type { Handlers } from '../wire.ts'
import type { PrimitiveExecutor } from './primitive-executor.ts'

export function skillCalls(
  sessionOf: (bot: string) => BotSession,
  hear: (heard: wire.Heard) => void,
): Handlers {
  const executors = new WeakMap<BotSession, PrimitiveExecutor>()
  const crews = new Map<string, Crew>()

  function executor({ bot }: { bot: string }): PrimitiveExecutor {
    const found = executors.get(sessionOf(bot))
    if (!found) throw new Error(`${bot} is in no crew`)
    return found
  }

  function crewNamed(name: string): Crew {
    for (const [other, crew] of crews) if (crew.isEmpty) crews.delete(other)
    const crew = crews.get(name) ?? new Crew()
    crews.set(name, crew)
    return crew
  }

  return {
    async enable_skills({ bot, crew }: wire.EnableSkills): Promise<wire.SkillsEnabled> {
      const session = sessionOf(bot)
      const [{ PrimitiveExecutor }, { body, mover }] = await Promise.all([
        import('./primitive-executor.ts'),
        session.joined,
      ])
      const listener = (player: string, text: string) => hear({ bot, player, text })
      executors.set(session, new PrimitiveExecutor(body, mover, crewNamed(crew), listener))
      return { version: body.bot.registry.version.minecraftVersion as string }
    },
    hold_crew: ({ crew, held }: wire.HoldCrew) =>
      held ? crewNamed(crew).hold() : crewNamed(crew).release(),
    set_active: (request: wire.SetActive) => executor(request).setActive(request.active),
    async set_pace({ bot, sets_pace }: wire.SetPace): Promise<void> {
      const { clock } = (await sessionOf(bot).joined).body
      if (!(clock instanceof Lockstep)) return
      clock.setsPace = sets_pace
      clock.wake()
    },
    perform: (request: wire.Perform) => executor(request).perform(request),
    cancel: (request: wire.Cancel) => executor(request).cancel(),
    say: (request: wire.Say) => executor(request).say(request.text),
    catch_up: (request: wire.CatchUp) => executor(request).catchUp(),
    async observe(request: wire.Observe): Promise<wire.Observed> {
      const { body } = await sessionOf(request.bot).joined
      body.checkConnection()
      body.recorder?.report() // The trail so far must not depend on when its last batch was sent.
      return { state: executor(request).queries.state() }
    },
    get_delays: ({ bot }: wire.GetDelays) => sessionOf(bot).delays(),
    read_blocks: (request: wire.ReadBlocks) => executor(request).queries.readBlocks(request),
    read_box: (request: wire.ReadBox) => executor(request).queries.readBox(request),
    find_each_block: (request: wire.FindEachBlock) =>
      executor(request).queries.findEachBlock(request),
    find_blocks: (request: wire.FindBlocks) => executor(request).queries.findBlocks(request),
    list_entities: (request: wire.ListEntities) => executor(request).queries.listEntities(request),
  }
}
