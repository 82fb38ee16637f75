// A whole world at one moment, for the orchestrator to write down, and the way back.
import type * as wire from '../messages.ts'
import { chunkKey } from '../terrain/chunk-map.ts'
import { blockOf, propertiesOf, withProperties } from '../terrain/registry.ts'
import type { World } from '../world/world.ts'
import { restoreContainer, savedContainers } from './containers.ts'
import { restoreEntities, savedEntities } from './entities.ts'
import { savedPlayer } from './players.ts'
import { restoreScoreboard, savedBossBars, savedObjectives, savedTeams } from './scoreboard.ts'

/** It never waits, so no tick or packet can come between two of its parts. */
export function snapshot(world: World, since: number): wire.Snapshot {
  const players = new Map(world.absent)
  for (const player of world.players) players.set(player.name, savedPlayer(player))
  const state = {
    level: savedLevel(world),
    players: [...players.values()],
    containers: savedContainers(world),
    entities: savedEntities(world),
    scoreboard: savedObjectives(world),
    teams: savedTeams(world),
  }
  return { state, ...editsSince(world, since), revision: world.edits }
}

export async function restore(world: World, state: wire.WorldState): Promise<void> {
  const { level } = state
  const [x, y, z] = level.spawn
  world.ticks = level.ticks
  world.sky.dayTicks = level.day_ticks
  world.sky.setWeather(level.weather, level.weather_ticks ?? undefined)
  world.difficulty = level.difficulty
  Object.assign(world.rules, level.rules)
  world.spawn.location = { x, y, z }
  for (const player of state.players) world.absent?.set(player.name, ownCopy(player))
  for (const [x, y, z] of level.ticking) world.blockTicks.pause({ x, y, z })
  for (const chunk of level.herd_chunks) world.spawner.herds.placed.set(chunkKey(...chunk), chunk)
  restoreScoreboard(world, state)
  for (const container of state.containers) restoreContainer(world, container)
  restoreEntities(world, state.entities)
  for (const { name, spawn, spawn_yaw, spawn_needs_bed } of state.players) {
    if (!spawn) continue
    const [x, y, z] = spawn
    await world.spawn.setPersonal(name, { x, y, z }, spawn_yaw, spawn_needs_bed)
  }
}

/** The bytes of a message are good only until the next one arrives. */
function ownCopy(player: wire.SavedPlayer): wire.SavedPlayer {
  const copy = (stacks: wire.SavedStack[]) =>
    stacks.map((stack) => ({ ...stack, tag: stack.tag && Buffer.from(stack.tag) }))
  return { ...player, inventory: copy(player.inventory), loose: copy(player.loose) }
}

function savedLevel(world: World): wire.SavedLevel {
  const { ticks, sky, difficulty, rules, spawn } = world
  const { weather, ticksLeft } = sky.forecast
  const { x, y, z } = spawn.location
  return {
    ticks,
    day_ticks: sky.dayTicks,
    weather,
    weather_ticks: weather !== 'clear' && Number.isFinite(ticksLeft) ? ticksLeft : null,
    difficulty,
    rules,
    spawn: [x, y, z],
    herd_chunks: [...world.spawner.herds.placed.values()],
    boss_bars: savedBossBars(world),
    ticking: [...world.blockTicks.locations, ...world.flow.locations].map((at) => [
      at.x,
      at.y,
      at.z,
    ]),
  }
}

/** Players come back awake, so beds are saved empty. */
function savedState(state: number): string {
  const vacant = withProperties(state, { occupied: 'false' })
  const properties = Object.entries(propertiesOf(vacant)).map((pair) => pair.join('='))
  return blockOf(state).name + (properties.length > 0 ? `[${properties.sort().join(',')}]` : '')
}

function editsSince(world: World, since: number): Pick<wire.Snapshot, 'states' | 'edits'> {
  const numbers = new Map<number, number>()
  const chunks = [...world.editedChunks].filter(([, { lastEdit }]) => lastEdit > since)
  const edits = chunks.map(
    ([
      key,
      {
        chunk: [chunk_x, chunk_z],
      },
    ]) => {
      const changed = world.chunkMap.editsIn(key) ?? new Map<number, number>()
      const runs: number[] = []
      for (const index of Uint32Array.from(changed.keys()).sort()) {
        const state = changed.get(index) as number
        if (!numbers.has(state)) numbers.set(state, numbers.size)
        const number = numbers.get(state) as number
        const last = runs.length - 3
        if (runs[last + 2] === number && runs[last] + runs[last + 1] === index) runs[last + 1]++
        else runs.push(index, 1, number)
      }
      return { chunk_x, chunk_z, runs: Buffer.from(Uint32Array.from(runs).buffer) }
    },
  )
  return { states: [...numbers.keys()].map(savedState), edits }
}
