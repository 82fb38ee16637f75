import assert from 'node:assert/strict'
import { EventEmitter } from 'node:events'
import { test } from 'node:test'
import { Connection } from '../../mc-server/embedded/net/connection.ts'

const KEEPALIVE = Buffer.of(9, 0x12, 0, 0, 0, 0, 0, 0, 0, 0)
const selectSlot = (slot) => Buffer.of(3, 0x28, 0, slot)

function playing(t) {
  t.mock.timers.enable({ apis: ['setInterval'] })
  const log = { written: [], received: [], reasons: [] }
  const socket = Object.assign(new EventEmitter(), { write: (frame) => log.written.push(frame) })
  const connection = new Connection(socket, () => ({
    receive: ({ params }) => log.received.push(params.slotId),
    closed: (reason) => log.reasons.push(reason),
  }))
  connection.phase = 'play'
  return { socket, ...log }
}

test('a client that leaves a keepalive unanswered for 30 seconds is dropped', (t) => {
  const { socket, written, reasons } = playing(t)
  for (let i = 0; i < 5; i++) {
    t.mock.timers.tick(15_000)
    socket.emit('data', KEEPALIVE)
  }
  assert.equal(written.length, 5)
  t.mock.timers.tick(44_999)
  assert.deepEqual(reasons, [])
  t.mock.timers.tick(1)
  assert.deepEqual(reasons, ['Timed out'])
})

test('packets are the same wherever the stream is cut', (t) => {
  const { socket, received } = playing(t)
  const stream = Buffer.concat([selectSlot(1), KEEPALIVE, selectSlot(2)])
  for (let cut = 1; cut < stream.length; cut++) {
    socket.emit('data', stream.subarray(0, cut))
    socket.emit('data', stream.subarray(cut))
    assert.deepEqual(received.splice(0), [1, 2])
  }
})
