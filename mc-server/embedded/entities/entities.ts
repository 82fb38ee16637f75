// A world's entities. Those in chunks that no player has wait, unchanged, at no cost.
import { distance } from '../world/ray.ts'
import type { World } from '../world/world.ts'
import type { Entity } from './entity.ts'

const SORTING_TICKS = 20

export class Entities {
  /** By id, oldest first. The players' avatars are not among them. */
  readonly #all = new Map<number, Entity>()
  readonly #world: World
  #active: Entity[] = []
  #lastId: number

  constructor(world: World) {
    this.#world = world
    this.#lastId = world.roster.length
  }

  /** Every entity in the world, the avatars first. */
  get all(): Entity[] {
    return this.#present(this.#all.values())
  }

  /** Those that act, the avatars first. */
  get active(): Entity[] {
    return this.#present(this.#active)
  }

  /** Something is going on near a player. */
  get eventful(): boolean {
    const { players } = this.#world
    return this.#active.some(
      ({ gone, body, attentionBlocks }) =>
        !gone && players.some((player) => distance(player.body, body) < attentionBlocks),
    )
  }

  nextId(): number {
    return ++this.#lastId
  }

  add<Kind extends Entity>(entity: Kind): Kind {
    this.#all.set(entity.id, entity)
    this.#active.push(entity)
    return entity
  }

  tick(): void {
    if (this.#all.size === 0) return
    if (this.#world.ticks % SORTING_TICKS === 0) this.sort()
    for (const entity of this.#active) if (!entity.gone) entity.tick()
  }

  /** Find out which are near a player. */
  sort(): void {
    const { players } = this.#world
    for (const entity of this.#active) entity.appearance.update()
    this.#active = []
    for (const entity of this.#all.values()) {
      if (entity.gone) {
        entity.appearance.update()
        this.#all.delete(entity.id)
      } else if (players.some(({ view }) => view.shows(entity.body))) this.#active.push(entity)
    }
  }

  /** Queue the packets that bring each player's picture of the entities up to date. */
  show(): void {
    const { players } = this.#world
    if (players.length > 1) for (const { avatar } of players) avatar.show()
    for (const entity of this.#active) entity.appearance.update()
  }

  #present(others: Iterable<Entity>): Entity[] {
    const avatars = this.#world.players.map(({ avatar }) => avatar)
    return [...avatars, ...others].filter(({ gone }) => !gone)
  }
}
