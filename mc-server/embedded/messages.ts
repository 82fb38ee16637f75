// Messages to and from the orchestrator. orchestrator/wire/server.py defines and explains them.

export type Block = [x: number, y: number, z: number]
export type Chunk = [chunkX: number, chunkZ: number]

export interface OpenWorld {
  world: string
  terrain: string
  biomes: string[]
  players: string[]
  random_seed: string
}

export interface CloseWorld {
  world: string
}

export interface Column {
  chunk_x: number
  chunk_z: number
  blocks: Uint8Array
  biomes: Uint8Array
}

export interface Columns {
  states: string[]
  columns: Column[]
}

export interface GetColumns {
  terrain: string
  chunks: Chunk[]
}

export interface PlayerState {
  x: number
  y: number
  z: number
  health: number
  air: number
  inventory: Record<string, number>
  corrections: Record<string, number>
  loaded_columns: number
  world_tick: number
}

export interface GetPlayer {
  player: string
}

export interface Blocks {
  names: string[]
}

export interface GetBlocks {
  world: string
  at: Block[]
}

export interface Census {
  worlds: number
  players: number
  cached_columns: number
}

export type GetCensus = Record<string, never>
