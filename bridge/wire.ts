// The link to the orchestrator: length-prefixed msgpack frames, with calls in both directions.
// orchestrator/wire/ is the other end, and defines the messages.
import { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { Packr } from 'msgpackr'

export const PROTOCOL = 1
export const MAX_FRAME_BYTES = 64 * 1024 * 1024
const HEADER_BYTES = 4
const ORCHESTRATOR_FD = 3
const READ_BYTES = 256 * 1024

const packr = new Packr({ useRecords: false, int64AsType: 'number', encodeUndefinedAsNil: true })

type Frame =
  | { id: number; call: string; args: unknown }
  | { id: number; result: unknown }
  | { id: number; error: string }
  | { event: string; args: unknown }

export type Handlers = Record<string, (args: never) => unknown>

/** The binary fields of a frame are good only until the event loop goes on: copy one to keep it. */
export class Wire {
  readonly #socket: Duplex
  readonly #handlers: Map<string, Handlers[string]>
  readonly #waiting = new Map<number, { resolve(result: never): void; reject(e: Error): void }>()
  #nextId = 0
  /** Used again and again, since a buffer for each batch of terrain would keep the collector busy. */
  #bytes = Buffer.alloc(0)
  #start = 0
  #end = 0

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
    this.#append(part)
    while (this.#end - this.#start >= HEADER_BYTES) {
      const size = this.#bytes.readUInt32BE(this.#start)
      if (size > MAX_FRAME_BYTES) throw new Error(`a frame of ${size} bytes is over the limit`)
      const body = this.#start + HEADER_BYTES
      if (body + size > this.#end) return
      this.#start = body + size
      this.#receive(packr.unpack(this.#bytes.subarray(body, this.#start)))
    }
  }

  #append(part: Buffer): void {
    const held = this.#bytes.subarray(this.#start, this.#end)
    this.#end = held.length + part.length
    const outgrown = this.#end > this.#bytes.length
    if (outgrown) this.#bytes = Buffer.allocUnsafe(2 * this.#end)
    if (outgrown || this.#start > 0) held.copy(this.#bytes)
    part.copy(this.#bytes, held.length)
    this.#start = 0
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
  const buffer = Buffer.allocUnsafe(READ_BYTES)
  const callback = (size: number): boolean => socket.emit('data', buffer.subarray(0, size))
  const socket: Socket = new Socket({ fd: ORCHESTRATOR_FD, onread: { buffer, callback } })
  socket.on('error', (error) => console.error(`link to the orchestrator: ${error.message}`))
  socket.on('close', (failed) => process.exit(failed ? 1 : 0))
  return new Wire(socket, handlers)
}
