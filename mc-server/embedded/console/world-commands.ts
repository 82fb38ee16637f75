// Commands that act on a world's blocks and rules.
import { UNLOADED } from '../../../bridge/game/grid.ts'
import type { Block } from '../messages.ts'
import type { Point } from '../net/packets.ts'
import { END_Y, MIN_Y } from '../terrain/column.ts'
import { chunksOf } from '../terrain/layer.ts'
import { AIR, blockOf, GameError, parseState, translate } from '../terrain/registry.ts'
import { EDGE_BLOCKS } from '../world/limits.ts'
import { DIFFICULTIES } from '../world/rules.ts'
import type { World } from '../world/world.ts'
import { type Command, say } from './source.ts'
import type { Words } from './words.ts'

/** Fixed, unlike the game's, so that one line cannot use up the memory that all worlds share. */
const MAX_FILL_BLOCKS = 32768
/** The most that a packet's block position holds. */
const MAX_SPAWN_Y = 2048

export const gamerule: Command = (words, { world }) => {
  const name = words.oneOf(Object.keys(world.rules))
  if (words.done) return say('commands.gamerule.query', name, world.rules[name])
  const value = typeof world.rules[name] === 'number' ? words.integer() : words.boolean()
  words.end()
  world.rules[name] = value
  say('commands.gamerule.set', name, value)
}

export const difficulty: Command = (words, { world }) => {
  const label = () => translate(`options.difficulty.${world.difficulty}`)
  if (words.done) return say('commands.difficulty.query', label())
  const level = words.oneOf(DIFFICULTIES)
  words.end()
  if (level === world.difficulty) return say('commands.difficulty.failure', level)
  world.difficulty = level
  world.sendAll('difficulty', { difficulty: level, difficultyLocked: false })
  say('commands.difficulty.success', label())
}

export const setworldspawn: Command = async (words, { world }) => {
  const location = blockInWorld(words, world, -MAX_SPAWN_Y, MAX_SPAWN_Y)
  const angle = words.done ? 0 : words.coordinate(0)
  words.end()
  await world.spawn.load(location)
  world.sendAll('spawn_position', { location, angle })
  say('commands.setworldspawn.success', location.x, location.y, location.z, angle.toFixed(1))
}

export const setblock: Command = async (words, { world }) => {
  const { x, y, z } = blockInWorld(words, world)
  const state = words.parsed(parseState)
  const mode = words.done ? 'replace' : words.oneOf(['destroy', 'keep', 'replace'])
  words.end()
  const changed = await change(world, [[x, y, z]], (old) =>
    mode === 'keep' && old !== AIR ? old : state,
  )
  if (changed) say('commands.setblock.success', x, y, z)
  else say('commands.setblock.failed')
}

export const fill: Command = async (words, { world }) => {
  const corners = [blockInWorld(words, world), blockInWorld(words, world)]
  const state = words.parsed(parseState)
  const mode = words.done
    ? 'replace'
    : words.oneOf(['destroy', 'hollow', 'keep', 'outline', 'replace'])
  const only = mode === 'replace' && !words.done ? blockOf(words.parsed(parseState)) : undefined
  words.end()
  const [low, high] = [Math.min, Math.max].map((pick) =>
    (['x', 'y', 'z'] as const).map((axis) => pick(corners[0][axis], corners[1][axis])),
  )
  const volume = low.reduce((product, start, axis) => product * (high[axis] - start + 1), 1)
  if (volume > MAX_FILL_BLOCKS) throw new GameError('commands.fill.toobig', MAX_FILL_BLOCKS, volume)
  const blocks: Block[] = []
  for (let y = low[1]; y <= high[1]; y++) {
    for (let z = low[2]; z <= high[2]; z++)
      for (let x = low[0]; x <= high[0]; x++) blocks.push([x, y, z])
  }
  const changed = await change(world, blocks, (old, block) => {
    const inside = block.every((at, axis) => at > low[axis] && at < high[axis])
    if (mode === 'hollow' && inside) return AIR
    const spared = (mode === 'outline' && inside) || (mode === 'keep' && old !== AIR)
    return spared || (only && blockOf(old) !== only) ? old : state
  })
  if (changed) say('commands.fill.success', changed)
  else say('commands.fill.failed')
}

function blockInWorld(words: Words, world: World, minY = MIN_Y, endY = END_Y): Point {
  const { x, y, z } = words.blockPosition(world.spawn.location)
  if (y < minY || y >= endY || Math.max(Math.abs(x), Math.abs(z)) >= EDGE_BLOCKS) {
    throw new GameError('argument.pos.outofworld')
  }
  return { x, y, z }
}

/** Load the blocks' chunks and give each block its new state. Gives the number that changed. */
function change(
  world: World,
  blocks: Block[],
  next: (old: number, block: Block) => number,
): Promise<number> {
  return world.layer.visit(chunksOf(blocks), () => {
    const before = blocks.map(([x, y, z]) => world.layer.stateAt(x, y, z))
    if (before.includes(UNLOADED)) throw new GameError('argument.pos.unloaded')
    let changed = 0
    for (const [i, [x, y, z]] of blocks.entries()) {
      const state = next(before[i], blocks[i])
      if (state === before[i]) continue
      world.setBlock({ x, y, z }, state)
      changed++
    }
    return changed
  })
}
