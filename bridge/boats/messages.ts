// The messages of orchestrator/wire/boats.py, which says what each field means.
import type { Move, Moved } from '../messages.ts'

export type BoatStatus = 'barred' | 'none' | 'held'

export interface Voyage extends Move {
  by_boat: boolean
}

export interface Voyaged extends Moved {
  boat: BoatStatus
}
