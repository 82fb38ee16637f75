// Commands that act on players.
import type { Item } from 'minecraft-data'
import { GAME_MODES } from '../player/player.ts'
import { fullName, GameError, named, plainName, registry, translate } from '../terrain/registry.ts'
import { EDGE_BLOCKS } from '../world/limits.ts'
import { type Command, say, sayOf } from './source.ts'

const MAX_GIVEN_STACKS = 100
const MAX_TELEPORT_Y = 20_000_000

function parseItem(id: string): Item {
  const item = named(registry.itemsByName, plainName(id))
  if (!item) throw new GameError('argument.item.id.invalid', fullName(id))
  return item
}

export const teleport: Command = (words, source) => {
  const players = source.players(words, 'entity')
  if (/^\S+$/.test(words.rest())) {
    const [goal, ...others] = source.players(words, 'entity')
    if (others.length) throw words.refusal('argument.entity.toomany')
    if (players.some(({ world }) => world !== goal.world)) {
      throw new GameError('commands.teleport.invalidPosition')
    }
    for (const { movement } of players) movement.teleport(goal.body, goal.body)
    return sayOf(players, 'commands.teleport.success.entity', (who) => [who, goal.name])
  }
  const { x, y, z } = words.position(players[0].world.spawn.location)
  const look = words.done ? undefined : { yaw: words.coordinate(0), pitch: words.coordinate(0) }
  words.end()
  if (Math.max(Math.abs(x), Math.abs(z)) >= EDGE_BLOCKS || Math.abs(y) >= MAX_TELEPORT_Y) {
    throw new GameError('commands.teleport.invalidPosition')
  }
  for (const { movement } of players) movement.teleport({ x, y, z }, look)
  const place = [x, y, z].map((value) => value.toFixed(6))
  sayOf(players, 'commands.teleport.success.location', (who) => [who, ...place])
}

export const give: Command = (words, source) => {
  const players = source.players(words)
  const item = words.parsed(parseItem)
  const count = words.done ? 1 : words.integer(1)
  words.end()
  const label = `[${item.displayName}]`
  const most = MAX_GIVEN_STACKS * item.stackSize
  if (count > most) throw new GameError('commands.give.failed.toomanyitems', most, label)
  if (item.name !== 'air') for (const { inventory } of players) inventory.add(item.id, count)
  sayOf(players, 'commands.give.success', (who) => [count, label, who])
}

export const clear: Command = (words, source) => {
  const players = source.players(words)
  const item = words.done ? undefined : words.parsed(parseItem)
  const limit = words.done ? undefined : words.integer(0)
  words.end()
  let count = 0
  for (const { inventory } of players) {
    // A limit of 0 only counts.
    count +=
      item && limit === 0 ? (inventory.counts()[item.name] ?? 0) : inventory.clear(item?.id, limit)
  }
  if (count === 0) sayOf(players, 'clear.failed', (who) => [who])
  else sayOf(players, `commands.clear.${limit === 0 ? 'test' : 'success'}`, (who) => [count, who])
}

export const gamemode: Command = (words, source) => {
  const mode = words.oneOf(GAME_MODES, 'argument.gamemode.invalid')
  const players = source.players(words)
  words.end()
  for (const player of players.filter(({ gameMode }) => gameMode !== mode)) {
    player.setGameMode(mode)
    say('commands.gamemode.success.other', player.name, translate(`gameMode.${mode}`))
  }
}

export const kill: Command = (words, source) => {
  const players = source.players(words, 'entity')
  words.end()
  for (const { vitals } of players) vitals.hurt('genericKill', Number.POSITIVE_INFINITY)
  sayOf(players, 'commands.kill.success', (who) => [who])
}

export const kick: Command = (words, source) => {
  const players = source.players(words)
  const reason = words.rest() || translate('multiplayer.disconnect.kicked')
  for (const { connection, name } of players) {
    connection.close(reason)
    say('commands.kick.success', name, reason)
  }
}
