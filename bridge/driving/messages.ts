// The messages of orchestrator/wire/driving.py, which says what each field means.
import type { Position } from '../messages.ts'

export type Triple = [x: number, y: number, z: number]

export interface Input {
  forward: number
  strafe: number
  yaw: number | null
  pitch: number | null
  turn: number
  tilt: number
  jump: boolean
  sneak: boolean
  sprint: boolean
  attack: boolean
  use: boolean
  hotbar: number | null
  item: string | null
  chat: string | null
  shift: Triple | null
}

export interface Plan {
  inputs: Input[]
  hold_ticks: number | null
  from_tick: number | null
  blend_ticks: number
}

export interface Grid {
  low: Triple
  high: Triple
  absolute: boolean
}

export interface Senses {
  view_chunks: number
  entity_blocks: number
  ray_blocks: number
  grids: Grid[]
}

export interface Stack {
  slot: number
  name: string
  count: number
}

export interface Neighbour extends Position {
  id: number
  kind: string
  name: string | null
  count: number
  yaw: number
  pitch: number
  velocity: Triple
  width: number
  height: number
}

export interface Hit extends Position {
  distance: number
  name: string
  block: Triple | null
  properties: Record<string, string>
  entity: number | null
}

export interface Sensed extends Position {
  tick: number
  eye_y: number
  yaw: number
  pitch: number
  velocity: Triple
  on_ground: boolean
  in_water: boolean
  health: number
  food: number
  air: number
  experience: number
  time_of_day: number
  world_age: number
  raining: boolean
  hotbar: number
  inventory: Stack[]
  entities: Neighbour[]
  ray: Hit | null
  biome: string | null
  block_at_feet: string | null
  block_below: string | null
  grids: (string | null)[][]
  chat: string[]
}

export interface Scenery {
  bot: string
  x: number
  z: number
  first_state: number
  states: string[]
  columns: { chunk_x: number; chunk_z: number; blocks: Uint8Array; biomes: Uint8Array }[]
  gone: [chunkX: number, chunkZ: number][]
  changes: [...Triple, state: number][]
}

export interface TakeControl {
  bot: string
  at: Position | null
  senses: Senses
}

export interface Steer {
  bot: string
  plan: Plan
}

export interface Step {
  bot: string
  plan: Plan | null
  ticks: number
}

export interface Respawn {
  bot: string
}
