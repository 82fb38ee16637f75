// What the orchestrator may ask about the server's state.
import type { Blocks, Census, GetBlocks, GetPlayer, PlayerState } from './messages.ts'
import type { Server } from './server.ts'
import { chunksOf } from './terrain/layer.ts'
import { blockOf } from './terrain/registry.ts'

export function playerState(server: Server, { player: name }: GetPlayer): PlayerState {
  const player = server.players.find((each) => each.name === name)
  if (!player) throw new Error(`the player ${name} is not online`)
  return {
    x: player.body.x,
    y: player.body.y,
    z: player.body.z,
    health: player.vitals.health,
    air: player.vitals.air,
    inventory: player.inventory.counts(),
    corrections: player.corrections,
    loaded_columns: player.view.loadedColumns,
    world_tick: player.world.ticks,
  }
}

export function blocksAt(server: Server, { world, at }: GetBlocks): Promise<Blocks> {
  const { layer } = server.world(world)
  return layer.visit(chunksOf(at), () => ({
    names: at.map(([x, y, z]) => blockOf(layer.stateAt(x, y, z))?.name ?? 'void_air'),
  }))
}

export function census(server: Server): Census {
  return {
    worlds: server.worlds.size,
    players: server.players.length,
    cached_columns: server.cache.size,
  }
}
