// The names of things in commands.
import type { Item } from 'minecraft-data'
import { EFFECTS } from '../player/effects.ts'
import { fullName, GameError, named, plainName, registry } from '../terrain/registry.ts'

export function parseItem(id: string): Item {
  const item = named(registry.itemsByName, plainName(id))
  if (!item) throw new GameError('argument.item.id.invalid', fullName(id))
  return item
}

export function parseEntityType(id: string): string {
  if (named(registry.entitiesByName, plainName(id))) return plainName(id)
  throw new GameError('argument.resource.not_found', fullName(id), 'minecraft:entity_type')
}

export function parseEffect(id: string): string {
  if (EFFECTS.has(plainName(id))) return plainName(id)
  throw new GameError('argument.resource.not_found', fullName(id), 'minecraft:mob_effect')
}
