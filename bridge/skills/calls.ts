// The calls of orchestrator/wire/skills.py. A bridge that only travels never loads the rest.
import type { Agent } from '../agent.ts'
import { Crew } from '../clocks/crew.ts'
import type { Handlers } from '../wire.ts'
import type * as wire from './messages.ts'
import type { Worker } from './worker.ts'

export function skillCalls(
  named: (bot: string) => Agent,
  hear: (heard: wire.Heard) => void,
): Handlers {
  const workers = new WeakMap<Agent, Worker>()
  const crews = new Map<string, Crew>()

  function worker({ bot }: { bot: string }): Worker {
    const found = workers.get(named(bot))
    if (!found) throw new Error(`${bot} is in no crew`)
    return found
  }

  function crewNamed(name: string): Crew {
    for (const [other, crew] of crews) if (crew.disbanded) crews.delete(other)
    const crew = crews.get(name) ?? new Crew()
    crews.set(name, crew)
    return crew
  }

  return {
    async enlist({ bot, crew }: wire.Enlist): Promise<wire.Enlisted> {
      const agent = named(bot)
      const [{ Worker }, { body, mover }] = await Promise.all([import('./worker.ts'), agent.joined])
      const listener = (player: string, text: string) => hear({ bot, player, text })
      workers.set(agent, new Worker(body, mover, crewNamed(crew), listener))
      return { version: body.bot.registry.version.minecraftVersion as string }
    },
    hold: ({ crew, held }: wire.Hold) =>
      held ? crewNamed(crew).hold() : crewNamed(crew).release(),
    attend: (request: wire.Attend) => worker(request).attend(request.attended),
    perform: (request: wire.Perform) => worker(request).perform(request),
    cancel: (request: wire.Cancel) => worker(request).cancel(),
    say: (request: wire.Say) => worker(request).say(request.text),
    catch_up: (request: wire.CatchUp) => worker(request).catchUp(),
    observe: (request: wire.Observe) => ({ state: worker(request).senses.state() }),
    read_blocks: (request: wire.ReadBlocks) => worker(request).senses.readBlocks(request),
    read_box: (request: wire.ReadBox) => worker(request).senses.readBox(request),
    find_blocks: (request: wire.FindBlocks) => worker(request).senses.findBlocks(request),
    list_entities: (request: wire.ListEntities) => worker(request).senses.listEntities(request),
  }
}
