import type { MoverName } from '../messages.ts'
import type { Mover, Rider } from './mover.ts'

/** A mover's code is loaded when a bot first asks for it. */
export const MOVERS = new Map<MoverName, () => Promise<new (rider: Rider) => Mover>>([
  ['runner', async () => (await import('./runner/runner.ts')).Runner],
  ['pathfinder', async () => (await import('./pathfinder/pathfinder.ts')).Pathfinder],
])
