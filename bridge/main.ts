// The bridge: many mineflayer bots in one process, serving the orchestrator.
import { enableCompileCache, flushCompileCache } from 'node:module'

enableCompileCache()
// A static import would be compiled before the cache is on.
const { serveFleet } = await import('./fleet.ts')
serveFleet()
flushCompileCache()
