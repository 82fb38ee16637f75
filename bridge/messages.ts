// The messages of orchestrator/wire/bridge.py, which says what each field means.

export type MoverName = 'runner' | 'pathfinder'

export interface Join {
  bot: string
  host: string
  port: number
  version: string | null
  auth: 'offline' | 'microsoft'
  profiles_folder: string | null
  lockstep: boolean
  view_distance: number
  mover: MoverName
  may_edit: boolean
}

export interface Position {
  x: number
  y: number
  z: number
}

export interface FindGround {
  bot: string
  x: number
  z: number
}

export interface Discovery {
  name: string
  tick: number
  x: number
  z: number
}

export interface BotState extends Position {
  tick: number
  corrections: number
  chunk_wait_ticks: number
  lag_ticks: number
}

export interface Progress {
  bot: string
  trail: [tick: number, x: number, y: number, z: number][]
  trail_biomes: (string | null)[]
  biomes: Discovery[]
}

export interface Start {
  bot: string
  at: Position | null
  budget_ticks: number
}

export interface Waypoint {
  x: number
  z: number
  tolerance: number
  limit_ticks: number
}

export interface Moved extends BotState {
  outcome: 'arrived' | 'stuck' | 'budget' | 'died'
}

export interface Move {
  bot: string
  waypoints: Waypoint[]
  until_biome: string | null
}

export interface Leave {
  bot: string
}

export interface Notice {
  bot: string
  text: string
}
