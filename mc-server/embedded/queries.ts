// What the orchestrator may ask about the server's state.
import { startTrail, trailOf } from './audit/travel.ts'
import { Boat } from './entities/boat.ts'
import { ItemEntity } from './entities/item.ts'
import { nameOf } from './items/stack.ts'
import type * as wire from './messages.ts'
import type { Player } from './player/player.ts'
import type { Server } from './server.ts'
import { chunksOf } from './terrain/chunk-map.ts'
import { blockOf, propertiesOf } from './terrain/registry.ts'
import { Box } from './world/box.ts'

const MAX_BOX_BLOCKS = 2 ** 18

function online(server: Server, name: string): Player {
  const player = server.players.find((each) => each.name === name)
  if (!player) throw new Error(`the player ${name} is not online`)
  return player
}

export function recordTrail(server: Server, { player: name }: wire.RecordTrail): void {
  startTrail(online(server, name))
}

export function trail(server: Server, { player: name }: wire.GetTrail): wire.Trail {
  return trailOf(online(server, name))
}

export function playerState(server: Server, { player: name }: wire.GetPlayer): wire.PlayerState {
  const player = online(server, name)
  return {
    x: player.body.x,
    y: player.body.y,
    z: player.body.z,
    yaw: player.body.yaw,
    pitch: player.body.pitch,
    health: player.vitals.health,
    food: player.vitals.hunger.food,
    air: player.vitals.air,
    inventory: player.inventory.counts(),
    held: nameOf(player.inventory.hand().stack) || null,
    corrections: player.corrections,
    loaded_columns: player.view.loadedColumns,
    world_tick: player.world.ticks,
  }
}

export function blocksAt(
  server: Server,
  { world, at }: wire.GetBlocks,
  describe = (state: number) => blockOf(state).name,
): Promise<wire.Blocks> {
  const { chunkMap } = server.world(world)
  return chunkMap.withChunks(chunksOf(at), () => ({
    names: at
      .map((cell) => chunkMap.stateAt(...cell))
      .map((state) => (blockOf(state) ? describe(state) : 'void_air')),
  }))
}

export function blocksIn(
  server: Server,
  { world, low, high, states }: wire.GetBox,
): Promise<wire.Blocks> {
  const [a, b] = [low, high].map(([x, y, z]) => ({ x, y, z }))
  const box = new Box(a, b)
  if (box.volume > MAX_BOX_BLOCKS) {
    throw new Error(`the box has ${box.volume} blocks; ask for at most ${MAX_BOX_BLOCKS} at once`)
  }
  return blocksAt(server, { world, at: box.blocks() }, states ? stateText : undefined)
}

function stateText(state: number): string {
  return `${blockOf(state).name}[${Object.entries(propertiesOf(state)).map((pair) => pair.join('='))}]`
}

export function placements(server: Server, { world }: wire.GetPlacements): wire.Placements {
  const all = [...server.world(world).placements.values()]
  return { placements: all.map(({ place: { x, y, z }, count }) => ({ at: [x, y, z], count })) }
}

export function entities(server: Server, { world }: wire.GetEntities): wire.Entities {
  return {
    entities: server.world(world).entities.all.map((entity) => ({
      id: entity.id,
      type: entity.type.name,
      x: entity.body.x,
      y: entity.body.y,
      z: entity.body.z,
      health: entity.health ?? null,
      player: (entity instanceof Boat ? entity.rower : entity.tracker.owner)?.name ?? null,
      items: entity instanceof ItemEntity ? { [nameOf(entity.stack)]: entity.stack.count } : {},
    })),
  }
}

export function census(server: Server): wire.ServerCounts {
  return {
    worlds: server.worlds.size,
    players: server.players.length,
    cached_columns: server.cache.size,
  }
}
