// One world: its blocks, its players, its rules and its clock.
import { Physics } from '../../../bridge/game/physics.ts'
import type { Clock } from '../clock/clock.ts'
import { encode, type Point } from '../net/packets.ts'
import type { Player } from '../player/player.ts'
import type { Layer } from '../terrain/layer.ts'
import { blocks } from '../terrain/registry.ts'
import { Flow } from './flow.ts'
import { type Difficulty, defaultRules } from './rules.ts'
import { Spawn } from './spawn.ts'

/** Something other than a player that changes the world as time passes. */
export interface Actor {
  tick(): void
}

export class World {
  readonly layer: Layer
  /** The names that may log in, in the order in which their inputs apply. */
  readonly roster: readonly string[]
  readonly viewChunks: number
  readonly clock: Clock
  readonly rules = defaultRules()
  difficulty: Difficulty = 'peaceful'
  readonly spawn: Spawn
  readonly physics: Physics
  readonly flow = new Flow(this)
  /** They tick after the players, in the order in which they were added, and leave when idle. */
  readonly actors = new Set<Actor>()
  ticks = 0
  /** Replaced and never changed, so that a player may leave while the list is being walked. */
  players: Player[] = []

  constructor(
    layer: Layer,
    roster: string[],
    viewChunks: number,
    ClockType: new (world: World) => Clock,
  ) {
    this.layer = layer
    this.physics = new Physics(layer, blocks)
    this.spawn = new Spawn(layer)
    this.roster = roster
    this.viewChunks = viewChunks
    this.clock = new ClockType(this)
  }

  /** Nothing acts but one player, who may therefore send ticks in batches. */
  get alone(): boolean {
    return this.players.length === 1 && this.actors.size === 0
  }

  add(player: Player): void {
    this.players = [...this.players, player].sort((a, b) => a.id - b.id)
  }

  remove(player: Player): void {
    this.players = this.players.filter((each) => each !== player)
    this.clock.forget(player)
  }

  tick(): void {
    this.ticks++
    for (const player of this.players) player.tick()
    for (const actor of this.actors) actor.tick()
  }

  /** Start to send the chunks that players lack. Gives something to wait for, if any do. */
  followViews(): Promise<void> | undefined {
    let loading: Promise<void> | undefined
    for (const { view, body } of this.players) loading = view.follow(body) ?? loading
    return loading
  }

  async loadViews(): Promise<void> {
    for (let loading = this.followViews(); loading; loading = this.followViews()) await loading
  }

  stateAt({ x, y, z }: Point): number {
    return this.layer.stateAt(x, y, z)
  }

  flagsAt(location: Point): number {
    return blocks.flagsOf(this.stateAt(location))
  }

  setBlock(location: Point, state: number): void {
    this.layer.set(location.x, location.y, location.z, state)
    this.sendNear(location, encode('block_change', { location, type: state }))
  }

  /** Queue a packet for each player who has the chunk at this place. */
  sendNear(place: Point, frame: Buffer): void {
    for (const player of this.players) {
      if (player.view.shows(place)) player.connection.sendFrame(frame)
    }
  }

  sendAll(name: string, params: object): void {
    const frame = encode(name, params)
    for (const player of this.players) player.connection.sendFrame(frame)
  }
}
