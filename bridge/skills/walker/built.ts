// Tells what somebody has built from the terrain, by the blocks alone.
import type { Body } from '../../body/body.ts'
import { FACES } from '../../body/hands.ts'
import { AIR, CUBE, LEAVES, SOLID } from '../../game/blocks.ts'
import type { Cell } from '../../game/grid.ts'

const ROCK =
  /^(stone|deepslate|granite|diorite|andesite|tuff|calcite|bedrock|(red_)?sandstone|(smooth_)?basalt|blackstone|end_stone|(?!.*glazed)(\w+_)?terracotta|\w+_ore|raw_\w+|infested_\w+|magma_block|\w*dripstone\w*|\w*amethyst\w*|sculk\w*)$/
const SOIL =
  /^((coarse_|rooted_)?dirt|grass_block|podzol|mycelium|mud|clay|(red_|suspicious_|soul_)?(sand|gravel)|soul_soil|(powder_)?snow|snow_block|(packed_|blue_)?ice|moss_\w+)$/
const PLANT =
  /^((?!stripped_)\w+_(log|stem)|\w+_leaves|\w+_mushroom_block|\w*mangrove_roots|\w*azalea|\w+_dripleaf|\w+_coral_block|bamboo|cactus|cocoa|melon|pumpkin|lily_pad|sea_pickle|bee_nest)$/
/** What bots bridge and tower with, and what lava and water make. */
const SCAFFOLDING = /^((mossy_)?cobblestone|cobbled_deepslate|netherrack)$/
/** What is put in place though it has no collision shape. */
const FITTING =
  /sign$|banner$|rail$|button$|plate$|gate$|^(lever|redstone_wire|wheat|carrots|potatoes|beetroots)$/
/** A bot puts these down anywhere, so they say nothing of the blocks around them. */
const WORKSTATION = /^(crafting_table|furnace)$/
const MAX_WALL_BLOCKS = 6
const MAX_TREE_LOGS = 256
/** A trunk covers no more columns than this. */
const TRUNK_COLUMNS = 4

/** Obsidian is natural where it lies in the ground, and a portal's frame where it stands free. */
const KIND = { natural: 1, obsidian: 2, log: 3, scaffolding: 4, made: 5, workstation: 6 }
const kindsByRegistry = new WeakMap<object, Uint8Array>()

function kindOf(name: string, solid: boolean): number {
  if (SCAFFOLDING.test(name)) return KIND.scaffolding
  if (name === 'obsidian') return KIND.obsidian
  if (WORKSTATION.test(name)) return KIND.workstation
  if (PLANT.test(name)) return name.endsWith('_log') ? KIND.log : KIND.natural
  const made = solid ? !ROCK.test(name) && !SOIL.test(name) : FITTING.test(name)
  return made ? KIND.made : KIND.natural
}

/** It remembers its verdicts on logs, so make a new one for each search. */
export class Buildings {
  readonly #body: Body
  readonly #kinds: Uint8Array
  readonly #logs = new Map<string, boolean>()

  constructor(body: Body) {
    const { blocksArray } = body.bot.registry
    this.#body = body
    this.#kinds = kindsByRegistry.get(blocksArray) ?? new Uint8Array(1 << 16)
    if (kindsByRegistry.has(blocksArray)) return
    kindsByRegistry.set(blocksArray, this.#kinds)
    for (const { name, boundingBox, minStateId, maxStateId } of blocksArray) {
      this.#kinds.fill(kindOf(name, boundingBox === 'block'), minStateId, maxStateId + 1)
    }
  }

  /** Whether the block is one that only a player makes, or is part of a wall of such. */
  isMade(x: number, y: number, z: number): boolean {
    const kind = this.#kind(x, y, z)
    return kind === KIND.scaffolding ? this.#isInWall(x, y, z) : kind >= KIND.made
  }

  /** Whether a natural block is part of a building, or bears something that would break. */
  isBuiltIn(x: number, y: number, z: number): boolean {
    const kind = this.#kind(x, y, z)
    if (kind === KIND.log) return this.#isTimber([x, y, z])
    if ((kind !== KIND.natural && kind !== KIND.obsidian) || this.#flags(x, y, z) & LEAVES)
      return false
    if (this.#kind(x, y + 1, z) === KIND.made && !(this.#flags(x, y + 1, z) & CUBE)) return true
    const open = (dx: number, dz: number) =>
      this.#flags(x + dx, y, z + dz) & AIR && this.#flags(x - dx, y, z - dz) & AIR
    if (!open(1, 0) && !open(0, 1)) return false
    if (kind === KIND.obsidian) return true
    for (let up = 1; up <= MAX_WALL_BLOCKS && this.#flags(x, y + up, z) & SOLID; up++) {
      if (this.#kind(x, y + up, z) === KIND.made) return true
    }
    return false
  }

  /** Scaffolding runs in lines, and a wall or a floor has squares of two by two. */
  #isInWall(x: number, y: number, z: number): boolean {
    const laid = (dx: number, dy: number, dz: number) => {
      const kind = this.#kind(x + dx, y + dy, z + dz)
      return kind === KIND.scaffolding || kind === KIND.made
    }
    const sides = FACES.filter(([dx, dy, dz]) => laid(dx, dy, dz))
    return sides.some(([ax, ay, az]) =>
      sides.some(
        ([bx, by, bz]) => ax * bx + ay * by + az * bz === 0 && laid(ax + bx, ay + by, az + bz),
      ),
    )
  }

  /** Joined logs are timber if they touch what is made, or are wide and have no leaves. */
  #isTimber(start: Cell): boolean {
    const known = this.#logs.get(`${start}`)
    if (known !== undefined) return known
    const logs = new Map([[`${start}`, start]])
    const columns = new Set<string>()
    let [leafy, joined] = [false, false]
    for (const [x, y, z] of logs.values()) {
      columns.add(`${x},${z}`)
      for (const [dx, dy, dz] of FACES) {
        const next: Cell = [x + dx, y + dy, z + dz]
        const kind = this.#kind(...next)
        if (kind === KIND.log && logs.size < MAX_TREE_LOGS) logs.set(`${next}`, next)
        joined ||= kind !== KIND.workstation && this.isMade(...next)
        leafy ||= (this.#flags(...next) & LEAVES) !== 0
      }
    }
    const timber = joined || (!leafy && columns.size > TRUNK_COLUMNS)
    for (const key of logs.keys()) this.#logs.set(key, timber)
    return timber
  }

  #kind(x: number, y: number, z: number): number {
    return this.#kinds[this.#body.grid.stateAt(x, y, z)] ?? KIND.natural
  }

  #flags(x: number, y: number, z: number): number {
    return this.#body.blocks.flagsOf(this.#body.grid.stateAt(x, y, z))
  }
}
