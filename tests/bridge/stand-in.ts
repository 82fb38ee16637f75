// A scripted game server of any version, and the real bridge as a subprocess to play on it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { after } from 'node:test'
import { fileURLToPath } from 'node:url'
import protocol from 'minecraft-protocol'
import { unpack } from 'msgpackr'
import chunkFor from 'prismarine-chunk'
import registryFor from 'prismarine-registry'
import { Vec3 } from 'vec3'
import { CLOCK_CHANNEL, encodeAnswer } from '../../bridge/game/clock.ts'
import { Wire } from '../../bridge/wire.ts'

const MAIN = fileURLToPath(new URL('../../bridge/main.ts', import.meta.url))
const LIGHT = { skyLightMask: [[0, 2]], skyLight: [new Array(2048).fill(255)], blockLight: [] }
const NO_LIGHT = { blockLightMask: [], emptySkyLightMask: [], emptyBlockLightMask: [] }

export function startBridge() {
  const child = spawn(process.execPath, [MAIN], { stdio: ['ignore', 'inherit', 'inherit', 'pipe'] })
  after(() => child.kill())
  const wire = new Wire(child.stdio[3], {})
  const events = []
  // The link's TypeScript end listens for no events, so they are read off the socket here.
  let held = Buffer.alloc(0)
  child.stdio[3].on('data', (bytes) => {
    held = Buffer.concat([held, bytes])
    while (held.length >= 4 && held.length >= 4 + held.readUInt32BE()) {
      const end = 4 + held.readUInt32BE()
      events.push(unpack(held.subarray(4, end)))
      held = held.subarray(end)
    }
  })
  const progress = (bot, field) =>
    events.flatMap(({ event, args }) =>
      event === 'progress' && args.bot === bot ? args[field] : [],
    )
  return { child, wire, progress }
}

/**
 * A stone floor at y 63, five chunks square. `biome(x)` gives the id of each strip of cells, and
 * `script(client)` runs for each player who has been let in.
 */
export async function startStandIn(version, { biome = () => 1, script = () => {}, codec } = {}) {
  const registry = registryFor(version)
  const server = protocol.createServer({
    version,
    host: '127.0.0.1',
    port: 0,
    'online-mode': false,
    registryCodec: codec,
    hideErrors: true,
    beforeLogin: (client) => {
      client.username = client.username.replace('alias', 'someone')
    },
    errorHandler: () => {},
  })
  after(() => {
    // Its own `close` waits half a minute for each client.
    for (const client of Object.values(server.clients)) client.socket.destroy()
    server.socketServer.close()
  })
  await once(server, 'listening')

  const strips = [-2, -1, 0, 1, 2].map((chunkX) => {
    const column = new (chunkFor(registry))({ minY: -64, worldHeight: 384 })
    for (let i = 0; i < 256; i++) {
      const [x, z] = [i & 15, i >> 4]
      column.setBlockStateId(new Vec3(x, 63, z), registry.blocksByName.stone.defaultState)
      column.setBiome(new Vec3(x, 252, z), biome(16 * chunkX + x))
    }
    return { x: chunkX, chunkData: column.dump() }
  })
  const heightmaps = registry.version['>=']('1.21.5')
    ? []
    : { type: 'compound', name: '', value: {} }

  server.on('playerJoin', (client) => {
    client.teleport = (x, y, z) => {
      const flags = registry.version['>=']('1.21.2') ? {} : 0
      const still = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0 }
      client.write('position', { x, y, z, ...still, flags, teleportId: 1 })
    }
    client.sendChunk = (chunk) =>
      client.write('map_chunk', { heightmaps, blockEntities: [], ...LIGHT, ...NO_LIGHT, ...chunk })
    client.on('custom_payload', ({ channel }) => {
      if (channel !== CLOCK_CHANNEL) return
      client.emit('sync')
      client.write('custom_payload', {
        channel,
        data: encodeAnswer({ alone: client.alone ?? true }),
      })
    })
    client.write('login', { ...registry.loginPacket, entityId: 1 })
    client.teleport(0.5, 64, 0.5)
    for (const strip of strips) for (let z = -2; z <= 2; z++) client.sendChunk({ ...strip, z })
    client.write('update_health', { health: 20, food: 20, foodSaturation: 5 })
    script(client)
  })
  return server.socketServer.address().port
}

export function joining(bot, port, more = {}) {
  return {
    bot,
    host: '127.0.0.1',
    port,
    version: '1.20.1',
    auth: 'offline',
    profiles_folder: null,
    lockstep: true,
    view_distance: 2,
    mover: 'pathfinder',
    may_edit: true,
    ...more,
  }
}

export function heading(x, z, more = {}) {
  return { waypoints: [{ x, z, tolerance: 1.5, limit_ticks: 400, ...more }], until_biome: null }
}
