// The link to the orchestrator: length-prefixed msgpack frames, with calls in both directions.
// orchestrator/wire/ is the other end, and defines the messages.
import { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { Packr } from 'msgpackr'

export const PROTOCOL = 1
export const MAX_FRAME_BYTES = 64 * 1024 * 1024
const HEADER_BYTES = 4
const ORCHESTRATOR_FD = 3

const packr = new Packr({ useRecords: false, int64AsType: 'number', encodeUndefinedAsNil: true })

type Frame =
  | { id: number; call: string; args: unknown }
  | { id: number; result: unknown }
  | { id: number; error: string }
  | { event: string; args: unknown }

export type Handlers = Record<string, (args: never) => unknown>

export class Wire {
  readonly #socket: Duplex
  readonly #handlers: Map<string, Handlers[string]>
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(e: Error): void }>()
  #nextId = 0
  #parts: Buffer[] = []
  #held = 0
  #wanted = HEADER_BYTES

  constructor(socket: Duplex, handlers: Handlers) {
    this.#socket = socket
    this.#handlers = new Map(Object.entries({ ping: () => ({}), ...handlers }))
    socket.on('data', (part: Buffer) => {
      try {
        this.#read(part)
      } catch (error) {
        socket.destroy(error as Error)
      }
    })
    this.emit('hello', { protocol: PROTOCOL })
  }

  call<Result>(call: string, args: object): Promise<Result> {
    const id = this.#nextId++
    this.#send({ id, call, args })
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }))
  }

  emit(event: string, args: object): void {
    this.#send({ event, args })
  }

  #send(frame: Frame): void {
    const body = packr.pack(frame)
    const header = Buffer.allocUnsafe(HEADER_BYTES)
    header.writeUInt32BE(body.length)
    this.#socket.write(Buffer.concat([header, body]))
  }

  #read(part: Buffer): void {
    this.#parts.push(part)
    this.#held += part.length
    if (this.#held < this.#wanted) return
    let bytes = Buffer.concat(this.#parts)
    for (;;) {
      const size = bytes.length < HEADER_BYTES ? 0 : bytes.readUInt32BE()
      if (size > MAX_FRAME_BYTES) throw new Error(`a frame of ${size} bytes is over the limit`)
      this.#wanted = HEADER_BYTES + size
      if (bytes.length < this.#wanted) break
      this.#receive(packr.unpack(bytes.subarray(HEADER_BYTES, this.#wanted)))
      bytes = bytes.subarray(this.#wanted)
    }
    this.#parts = [bytes]
    this.#held = bytes.length
  }

  #receive(frame: Frame): void {
    if ('call' in frame) {
      void this.#answer(frame.id, frame.call, frame.args)
    } else if ('id' in frame) {
      const caller = this.#waiting.get(frame.id)
      this.#waiting.delete(frame.id)
      if ('error' in frame) caller?.reject(new Error(frame.error))
      else caller?.resolve(frame.result as never)
    }
  }

  async #answer(id: number, call: string, args: unknown): Promise<void> {
    try {
      const handler = this.#handlers.get(call)
      if (!handler) throw new Error(`unknown call ${call}`)
      this.#send({ id, result: (await handler(args as never)) ?? {} })
    } catch (error) {
      this.#send({ id, error: error instanceof Error ? error.message : String(error) })
    }
  }
}

/** Answer the orchestrator on the socket that it passed down, and exit when that closes. */
export function serveOrchestrator(handlers: Handlers): Wire {
  const socket = new Socket({ fd: ORCHESTRATOR_FD })
  socket.on('error', (error) => console.error(`link to the orchestrator: ${error.message}`))
  socket.on('close', (failed) => process.exit(failed ? 1 : 0))
  return new Wire(socket, handlers)
}
