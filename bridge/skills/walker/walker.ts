// Following a path with a player's controls, and planning again whenever a step goes wrong.
import type { Body } from '../../body/body.ts'
import { FALLS, REPLACEABLE } from '../../game/blocks.ts'
import type { Cell } from '../../game/grid.ts'
import type { EditPermissions } from '../../messages.ts'
import { digOut } from '../block-actions.ts'
import { ActionError, pause, type Routine } from '../routine.ts'
import { search } from './a-star.ts'
import type { Goal } from './goals.ts'
import { canStayIn, isPassage, movesFrom, type PathStep } from './moves.ts'
import { keyOf, THIN_BLOCKS, WalkerTerrain } from './terrain.ts'

const MAX_NODES = 40_000
const STEP_TICKS = 60
const MAX_FAILURES = 12
const FAILURE_PENALTY_TICKS = 150
/** How near the middle of a cell counts as in it: with the whole hitbox, for a turn, in passing. */
const NEAR = { centred: 0.19, turning: 0.35, passing: 0.7 }
const AIM_BLOCKS = 0.11
const FALLING_BLOCK_TICKS = 12
const MAX_DIGS_PER_CELL = 16
const PROBE_BLOCKS = 0.9

export class Walker {
  /** Whether the bot is digging or placing blocks to make its way. */
  editing = false
  readonly #body: Body
  readonly #terrain: WalkerTerrain
  readonly #penalties = new Map<number, number>()
  readonly #maxNodes: number

  /** `maxNodes` bounds each search, for a bot that has no time to stand and plan. */
  constructor(body: Body, permissions: EditPermissions, maxNodes = MAX_NODES) {
    this.#maxNodes = maxNodes
    this.#body = body
    this.#terrain = new WalkerTerrain(body, permissions)
  }

  /** With `halting`, the walk ends at rest in the middle of its last cell. */
  *walk(goal: Goal, halting = false): Routine {
    let toBeat = Infinity
    for (let failures = 0; failures < MAX_FAILURES; ) {
      yield* this.#land()
      this.#terrain.beginSearch()
      const path = yield* search(
        this.#terrain,
        this.#feet(),
        goal,
        this.#penalties,
        toBeat,
        this.#maxNodes,
      )
      this.#terrain.endSearch()
      if (!path) throw new ActionError('found no way there')
      const failed = yield* this.#follow(path.steps, halting || path.left > 0)
      if (failed) {
        const key = keyOf(failed.x, failed.y, failed.z)
        this.#penalties.set(key, (this.#penalties.get(key) ?? 0) + FAILURE_PENALTY_TICKS)
        failures++
      } else if (path.left === 0) return
      else [toBeat, failures] = [path.left, 0]
    }
    throw new ActionError('got stuck on the way')
  }

  /** Whether a step in this direction stays on safe ground, at this height or one lower. */
  safeToward(yaw: number): boolean {
    const { player } = this.#body
    const x = Math.floor(player.x - PROBE_BLOCKS * Math.sin(yaw))
    const z = Math.floor(player.z - PROBE_BLOCKS * Math.cos(yaw))
    const y = this.#feet()[1]
    const terrain = this.#terrain
    return (
      isPassage(terrain, x, y, z) ||
      (terrain.isOpen(x, y + 1, z) && isPassage(terrain, x, y - 1, z))
    )
  }

  /** Returns the step that could not be reached, if there is one. */
  *#follow(steps: PathStep[], halting: boolean): Routine<PathStep | undefined> {
    for (let i = 1; i < steps.length; i++) {
      const [from, to, next] = [steps[i - 1], steps[i], steps[i + 1]]
      const straight = next?.x - to.x === to.x - from.x && next?.z - to.z === to.z - from.z
      const near = straight && next.kind === 'walk' ? NEAR.passing : NEAR.turning
      if (!this.#isPossible(from, to) || !(yield* this.#step(from, to, near))) return to
    }
    const last = steps[steps.length - 1]
    if (halting && !(yield* this.#steer(last, NEAR.centred)) && steps.length > 1) return last
    this.#rest()
    return undefined
  }

  #isPossible(from: PathStep, to: PathStep): boolean {
    let possible = false
    const blocks = this.#terrain.scaffolding.length
    movesFrom(this.#terrain, { ...from, kind: 'walk', blocks }, (kind, x, y, z) => {
      possible ||= kind === to.kind && x === to.x && y === to.y && z === to.z
    })
    return possible
  }

  *#step(from: PathStep, to: PathStep, near: number): Routine<boolean> {
    const { kind, x, y, z } = to
    const terrain = this.#terrain
    const upright = x === from.x && z === from.z
    const cells: Cell[] = []
    if (kind === 'jump' || y > from.y) cells.push([from.x, from.y + 2, from.z])
    const top = upright ? from.y : Math.max(y, from.y) + 1
    if (!upright || kind === 'sink') {
      for (let at = top; at >= Math.max(y, from.y - 1); at--) cells.push([x, at, z])
    }
    const obstacles = cells.filter((cell) => !this.#isClear(cell, to))
    const filled: Cell | undefined =
      kind === 'bridge' || kind === 'tower' ? [x, y - 1, z] : undefined
    if (filled && !(terrain.flags(...filled) & REPLACEABLE)) obstacles.push(filled)
    if ((upright && kind !== 'dive') || filled || obstacles.length > 0) {
      if (!(yield* this.#steer(from, NEAR.centred)) && upright) return false
    }
    for (const cell of cells) if (terrain.isShutHatch(...cell)) this.#body.hands.useOn(...cell)
    this.editing = obstacles.length > 0 || filled !== undefined
    try {
      for (const cell of obstacles) if (!(yield* this.#clear(cell))) return false
      if (filled && !(yield* this.#scaffold(filled))) return false
    } finally {
      this.editing = false
    }
    return yield* this.#steer(to, near, kind === 'jump' || kind === 'climb', from)
  }

  #isClear(cell: Cell, to: PathStep): boolean {
    const thin = cell[1] === to.y ? THIN_BLOCKS : 0
    return (
      this.#terrain.isOpen(...cell, thin) || (to.kind === 'walk' && this.#terrain.isDoor(...cell))
    )
  }

  /** Dig a cell, and whatever falls into it. */
  *#clear(cell: Cell): Routine<boolean> {
    const [x, y, z] = cell
    const terrain = this.#terrain
    for (let digs = 0; digs < MAX_DIGS_PER_CELL; digs++) {
      if (terrain.digging(x, y, z) === Infinity || !this.#body.hands.reaches(x, y, z)) return false
      const loose = terrain.flags(x, y + 1, z) & FALLS
      yield* digOut(this.#body, cell)
      yield* pause(loose ? FALLING_BLOCK_TICKS : 1)
      if (terrain.isOpen(x, y, z)) return true
      if (!loose) break
    }
    return false
  }

  *#scaffold(cell: Cell): Routine<boolean> {
    const { hands, controls } = this.#body
    this.#rest()
    for (let ticks = 0; ticks < STEP_TICKS; ticks++) {
      const [stack] = this.#terrain.scaffolding
      if (!stack) break
      controls.pitch = -Math.PI / 2
      controls.jump = hands.occupies(...cell)
      const placed = hands.place(...cell, stack)
      yield
      if (placed) return !(this.#terrain.flags(...cell) & REPLACEABLE)
    }
    return false
  }

  /** Head for the middle of a cell, letting go of the keys so as to slide to a halt there. */
  *#steer(to: PathStep, near: number, rising = false, from = to): Routine<boolean> {
    const { player, controls } = this.#body
    const terrain = this.#terrain
    const limit = STEP_TICKS + 8 * Math.abs(to.y - from.y)
    const deep = terrain.dives && terrain.isWet(to.x, to.y + 1, to.z)
    const sinking = deep || to.kind === 'dive'
    let opened = false
    for (let ticks = 0; ticks < limit; ticks++) {
      const [dx, dz] = [to.x + 0.5 - player.x, to.z + 0.5 - player.z]
      const glide = this.#glide()
      const [aimX, aimZ] = [dx - glide * player.vx, dz - glide * player.vz]
      const off = Math.hypot(dx, dz)
      const aim = Math.hypot(aimX, aimZ)
      const height = player.y - to.y
      const held = player.onGround || player.inWater || this.#onLadder()
      const level = player.onGround ? this.#row() === to.y : height > -0.1 && height < 1
      const afloat = terrain.isWet(to.x, to.y, to.z) && height > -0.6 && height < (deep ? 0.4 : 1.2)
      if ((afloat || (held && level)) && off <= near && (near > NEAR.centred || aim <= near))
        return true
      if (player.onGround && height < -1.9) break
      controls.release()
      controls.forward = aim > AIM_BLOCKS
      if (controls.forward) controls.face(aimX, aimZ)
      controls.pitch = 0
      controls.sprint = near === NEAR.passing && !player.inWater
      const blocked = player.hitWall && player.onGround
      const door = [to, from].find(({ x, y, z }) => terrain.isDoor(x, y, z))
      if (blocked && door && !opened) {
        this.#body.hands.useOn(door.x, door.y, door.z)
        opened = true
      }
      const hop = rising && !level && height < 0 && off < 1.35
      const wading = player.inWater && !(to.y < from.y && player.onGround && height > 0.5)
      controls.jump = hop || wading || (blocked && !door && height < 0.3 && to.y >= from.y)
      controls.sneak =
        !rising && this.#onLadder() && !player.onGround && height < 0.5 && !controls.jump
      if (sinking && player.inWater) {
        controls.jump = height < 0
        controls.sneak = height > 0.1 && !player.onGround
      }
      yield
    }
    return false
  }

  /** How far the body slides for each block a tick of its speed. */
  #glide(): number {
    const { player, grid, blocks } = this.#body
    if (!player.onGround) return 4
    const under = grid.stateAt(
      Math.floor(player.x),
      Math.floor(player.y - 0.5),
      Math.floor(player.z),
    )
    return 1 / (1 - 0.91 * (blocks.slipperiness[under] ?? 0.6))
  }

  *#land(): Routine {
    const { player } = this.#body
    this.#rest()
    for (let ticks = 0; ticks < STEP_TICKS; ticks++) {
      if (player.onGround || player.inWater || player.inLava || this.#onLadder()) return
      yield
    }
  }

  #rest(): void {
    const { controls, player } = this.#body
    controls.release()
    controls.jump = player.inWater || player.inLava
  }

  #onLadder(): boolean {
    const { x, y, z } = this.#body.player
    return this.#terrain.isClimbable(Math.floor(x), Math.floor(y), Math.floor(z))
  }

  /** The height of the feet's cell: a bot that stands on a slab is in the cell above it. */
  #row(): number {
    const { player } = this.#body
    return Math.floor(player.y + (player.onGround ? 1 - THIN_BLOCKS - 0.01 : 0))
  }

  /** On the edge of a block, the feet are taken to be over that block. */
  #feet(): Cell {
    const { player } = this.#body
    const y = this.#row()
    const shifts = [0, -player.halfWidth, player.halfWidth]
    const cells = shifts.flatMap((dx) =>
      shifts.map((dz): Cell => [Math.floor(player.x + dx), y, Math.floor(player.z + dz)]),
    )
    const terrain = this.#terrain
    const [own] = cells
    return canStayIn(terrain, ...own)
      ? own
      : (cells.find((cell) => isPassage(terrain, ...cell)) ?? own)
  }
}
