// The call of orchestrator/wire/boats.py. A bridge whose bots stay on foot never loads the rest.
import type { Agent } from '../agent.ts'
import type { Handlers } from '../wire.ts'
import type { Boatman } from './boatman.ts'
import type { Voyage, Voyaged } from './messages.ts'

export function boatCalls(named: (bot: string) => Agent): Handlers {
  const boatmen = new WeakMap<Agent, Boatman>()
  return {
    async voyage(request: Voyage): Promise<Voyaged> {
      const agent = named(request.bot)
      const [{ Boatman }, { body, mover }] = await Promise.all([
        import('./boatman.ts'),
        agent.joined,
      ])
      const boatman = boatmen.get(agent) ?? new Boatman(body, mover)
      boatmen.set(agent, boatman)
      const moved = await agent.move(request, boatman.voyage(request))
      return { ...moved, boat: boatman.status }
    },
  }
}
