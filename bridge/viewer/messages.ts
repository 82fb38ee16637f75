// The messages of orchestrator/wire/viewer.py.

export interface Show {
  bot: string
  packages: string
  first_person: boolean
}

export interface Shown {
  url: string
}
