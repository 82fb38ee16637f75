// The messages of orchestrator/wire/sandbox.py.
export interface Begin {
  code: string
  args_json: string
  calls: string[]
}

export interface Resume {
  answer_json: string
}

export interface Paused {
  turn_json: string
}
