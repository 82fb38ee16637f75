// Digging and placing, counted in ticks. mineflayer's own versions wait on the wall clock.

import { AIR as IS_AIR, REPLACEABLE, SOLID, WATER } from '../game/blocks.ts'
import { UNLOADED } from '../game/grid.ts'
import { DEGREES } from '../game/player.ts'
import type { Position } from '../messages.ts'
import type { Body } from './body.ts'
import { AIR } from './chunks.ts'
import { Equipment } from './equipment.ts'
import type { Hands } from './mover-host.ts'

/** From the eyes to the nearest point of the block, in survival. */
export const REACH_BLOCKS = 4.5
export const MOUSE = { use: 0, attack: 1 }
export const DIG = { start: 0, abort: 1, finish: 2, release: 5 }
/** The way that each face of a block looks, in the protocol's order. */
export const FACES = [
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
  [-1, 0, 0],
  [1, 0, 0],
]
/** A click on one of these would use it, and place nothing. */
const INTERACTABLE =
  /(door|_gate|_button|_bed|_sign|_table|_box|chest|furnace|anvil|cauldron|campfire|cake|command_block)$|candle|^potted_|^cave_vines|^(smoker|barrel|beacon|bell|brewing_stand|chiseled_bookshelf|comparator|composter|crafter|daylight_detector|decorated_pot|dispenser|dragon_egg|dropper|flower_pot|grindstone|hopper|jigsaw|jukebox|lectern|lever|loom|note_block|redstone_wire|repeater|respawn_anchor|stonecutter|structure_block|sweet_berry_bush|vault)$/

export function isInteractable(name: string | undefined): boolean {
  return INTERACTABLE.test(name ?? '')
}

type Owner = Pick<Body, 'bot' | 'grid' | 'blocks' | 'player' | 'motion' | 'mayEdit' | 'tick'>

interface Digging {
  location: Position
  state: number
  face: number
  startTick: number
  lastTick: number
  progress: number
}

export class PlayerHands implements Hands {
  readonly equipment: Equipment
  /** Called for each block that is dug or placed. */
  onEdit: ((edit: 'dug' | 'placed', x: number, y: number, z: number) => void) | undefined
  readonly #body: Owner
  #digging: Digging | undefined
  #sequence = 0
  #acknowledged = 0
  #edited = false

  constructor(body: Owner) {
    this.#body = body
    this.equipment = new Equipment(body.bot)
    body.bot._client.on('acknowledge_player_digging', ({ sequenceId }) => {
      this.#acknowledged = sequenceId
    })
  }

  /** Whether the server has dealt with every dig and click, and so sent what came of them. */
  get answered(): boolean {
    return this.#acknowledged >= this.#sequence
  }

  get digging(): boolean {
    return this.#digging !== undefined
  }

  get scaffolding(): number {
    return this.#body.mayEdit ? this.equipment.scaffoldingCount : 0
  }

  digTicks(state: number): number {
    return this.#body.mayEdit ? this.equipment.bestTool(state).ticks : Infinity
  }

  dig(x: number, y: number, z: number, tool: 'best' | 'held' = 'best'): boolean {
    const { grid, blocks, player, tick } = this.#body
    const state = grid.stateAt(x, y, z)
    const flags = blocks.flagsOf(state)
    const ticks = this.digTicks(state)
    if (ticks === Infinity) return (flags & REPLACEABLE) !== 0 && this.#body.mayEdit
    if (flags & IS_AIR) return true
    if (!this.reaches(x, y, z)) return false

    const ticksNow =
      tool === 'best'
        ? this.equipment.digTicksNow(state, player)
        : this.equipment.digTicksWithHeld(state, player)
    let digging = this.#digging
    if (digging?.state !== state || !isAt(digging.location, x, y, z)) {
      this.#abort()
      if (tool === 'best') this.equipment.hold(this.equipment.bestTool(state).item)
      const face = this.#nearestFace(x, y, z)
      digging = { location: { x, y, z }, state, face, startTick: tick, lastTick: tick, progress: 0 }
      this.#digging = digging
      this.#sendDig(DIG.start, digging)
      if (ticksNow > 0) return false
    } else {
      if (digging.lastTick < tick) digging.progress += 1 / ticksNow
      digging.lastTick = tick
      // A client adds up each tick's progress; a server reckons all of them at the last one's rate.
      if (digging.progress < 1 - 1e-9 || tick - digging.startTick < ticksNow) return false
      this.#sendDig(DIG.finish, digging)
    }
    this.#digging = undefined
    const water = this.#body.bot.registry.blocksByName.water.defaultState
    grid.change(x, y, z, flags & WATER ? water : AIR)
    this.onEdit?.('dug', x, y, z)
    return true
  }

  place(x: number, y: number, z: number, item = this.equipment.scaffoldingItem): boolean {
    const { bot, grid, blocks, mayEdit } = this.#body
    if (!mayEdit || !item || y < grid.minY || y >= grid.endY) return false
    if (!(blocks.flagsOf(grid.stateAt(x, y, z)) & REPLACEABLE) || this.occupies(x, y, z))
      return false
    const face = FACES.findIndex(([dx, dy, dz]) => this.#supports(x - dx, y - dy, z - dz))
    if (face < 0) return false
    const [dx, dy, dz] = FACES[face]
    this.equipment.hold(item)
    this.useOn(x - dx, y - dy, z - dz, face)
    this.equipment.spendHeld()
    grid.change(x, y, z, bot.registry.blocksByName[item.name].defaultState)
    this.onEdit?.('placed', x, y, z)
    return true
  }

  /** Right-click a face of a block with what is in hand. `aside` leads from its middle to the point. */
  useOn(
    x: number,
    y: number,
    z: number,
    face = this.#nearestFace(x, y, z),
    aside = [0, 0, 0],
  ): void {
    this.#abort()
    const point = FACES[face].map((step, axis) => 0.5 + (step / 2 || aside[axis]))
    this.click([x, y, z], face, point)
  }

  /** Right-click a block's face, at a point that counts from its corner. Nothing is predicted. */
  click([x, y, z]: number[], face: number, [cursorX, cursorY, cursorZ]: number[]): void {
    if (!this.#body.mayEdit) return
    this.#send('block_place', {
      hand: 0,
      location: { x, y, z },
      direction: face,
      cursorX,
      cursorY,
      cursorZ,
      insideBlock: false,
      worldBorderHit: false,
    })
  }

  /** Right-click the air with what is in hand. mineflayer's version has a sequence of its own. */
  useItem(hand = 0): void {
    const { bot } = this.#body
    const { yaw, pitch } = bot.entity
    const rotation = { x: 180 - yaw * DEGREES, y: -pitch * DEGREES }
    bot._client.write('use_item', { hand, sequence: ++this.#sequence, rotation })
  }

  /** Let go of the right button, which lowers a shield or looses an arrow. */
  releaseItem(): void {
    const nowhere = { location: { x: 0, y: 0, z: 0 }, face: 0, sequence: 0 }
    this.#body.bot._client.write('block_dig', { status: DIG.release, ...nowhere })
    this.#edited = true
  }

  /** Swing at an entity with the held item, or right-click it. */
  hit({ id }: { id: number }, mouse = MOUSE.attack): void {
    const { bot, motion } = this.#body
    // The server takes the state of the sneak key from this packet too.
    bot._client.write('use_entity', { target: id, mouse, sneaking: motion.sneaking })
    bot.swingArm('right')
    this.#edited = true
  }

  /** Something has been sent that the server will answer, so a lockstep batch ends here. */
  expectAnswer(): void {
    this.#edited = true
  }

  /** Give up a block that was not dug in this tick. Says whether the server was told anything. */
  endTick(): boolean {
    if (this.#digging?.lastTick !== this.#body.tick) this.#abort()
    const edited = this.#edited
    this.#edited = false
    return edited
  }

  #abort(): void {
    if (this.#digging) this.#sendDig(DIG.abort, this.#digging)
    this.#digging = undefined
  }

  #sendDig(status: number, { location, face }: Digging): void {
    this.#send('block_dig', { status, location, face })
  }

  #send(name: string, packet: object): void {
    const { bot } = this.#body
    bot._client.write(name, { ...packet, sequence: ++this.#sequence })
    bot.swingArm('right')
    this.#edited = true
  }

  #supports(x: number, y: number, z: number): boolean {
    const { bot, grid, blocks } = this.#body
    const state = grid.stateAt(x, y, z)
    if (state === UNLOADED || !(blocks.flagsOf(state) & SOLID)) return false
    return !isInteractable(bot.registry.blocksByStateId[state]?.name) && this.reaches(x, y, z)
  }

  occupies(x: number, y: number, z: number): boolean {
    const { player } = this.#body
    const apart = 0.5 + player.halfWidth - 1e-7
    const level = y < player.y + player.height && y + 1 > player.y + 1e-7
    return level && Math.abs(x + 0.5 - player.x) < apart && Math.abs(z + 0.5 - player.z) < apart
  }

  /** From the middle of a block to the eyes. */
  #toEyes(x: number, y: number, z: number): number[] {
    const { player } = this.#body
    return [player.x - x - 0.5, player.y + player.eyeHeight - y - 0.5, player.z - z - 0.5]
  }

  reaches(x: number, y: number, z: number): boolean {
    const gaps = this.#toEyes(x, y, z).map((along) => Math.max(0, Math.abs(along) - 0.5))
    return Math.hypot(...gaps) <= REACH_BLOCKS
  }

  #nearestFace(x: number, y: number, z: number): number {
    const [ex, ey, ez] = this.#toEyes(x, y, z)
    const facing = FACES.map(([dx, dy, dz]) => dx * ex + dy * ey + dz * ez)
    return facing.indexOf(Math.max(...facing))
  }
}

function isAt(location: Position, x: number, y: number, z: number): boolean {
  return location.x === x && location.y === y && location.z === z
}
