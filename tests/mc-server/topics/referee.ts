import assert from 'node:assert/strict'
import { test } from 'node:test'
import { server } from '../harness.ts'

/** Where a bot from (0.5, 64, 0.5) ends up, and the corrections that it earns. */
async function attempt(commands, ...moves) {
  const { bot, run, state } = await server.open()
  await run(...commands)
  await bot.settle()
  for (const move of moves) bot.step(move)
  await bot.sync()
  const { x, y, z, corrections } = await state()
  assert.deepEqual(bot.at, { x, y, z })
  return { x, y, corrections }
}

const WALL = 'fill 2 64 -1 2 66 1 stone'
const stayed = (corrections) => ({ x: 0.5, y: 64, corrections })

test('a move into or through a wall or a floor is sent back', async () => {
  assert.deepEqual(await attempt([WALL], { dx: 1.25 }), stayed({ collision: 1 }))
  assert.deepEqual(await attempt([WALL], { dx: 4 }), stayed({ collision: 1 }))
  assert.deepEqual(await attempt(['fill 0 59 0 0 62 0 air'], { dy: -4 }), stayed({ collision: 1 }))
  assert.deepEqual(await attempt(['setblock 0 66 0 stone'], { dy: 3 }), stayed({ collision: 1 }))
})

test('touching a wall is allowed with either width of float, and a micron more is not', async () => {
  for (const half of [0.3, Math.fround(0.6) / 2]) {
    assert.deepEqual((await attempt([WALL], { dx: 1.5 - half })).corrections, {})
  }
  assert.deepEqual(await attempt([WALL], { dx: 1.200001 }), stayed({ collision: 1 }))
})

test('a slab can be stepped on, and a fence cannot be jumped', async () => {
  assert.deepEqual(await attempt(['setblock 1 64 0 oak_slab'], { dx: 0.5, dy: 0.5 }), {
    x: 1,
    y: 64.5,
    corrections: {},
  })
  const jump = [
    { dy: 1.25, onGround: false },
    { dx: 0.7, onGround: false },
  ]
  assert.deepEqual((await attempt(['setblock 1 64 0 oak_fence'], ...jump)).corrections, {
    collision: 1,
  })
})

test('a bot inside a block may leave it, but not go on through the next', async () => {
  const stuck = 'fill 0 64 0 1 65 0 stone'
  assert.deepEqual(await attempt([stuck], { dx: -0.25, ticks: 4 }), {
    x: -0.5,
    y: 64,
    corrections: {},
  })
  assert.deepEqual(await attempt([stuck], { dx: 0.3 }), stayed({ collision: 1 }))
})

test('more than ten blocks in a move is too quick', async () => {
  assert.deepEqual(await attempt([], { dx: 10 }), { x: 10.5, y: 64, corrections: {} })
  assert.deepEqual(await attempt([], { dx: 10.1 }), stayed({ speed: 1 }))
})

test('moves between a teleport and its confirmation are ignored', async () => {
  assert.deepEqual(await attempt([], { dx: 20 }, { dx: -19 }, { dx: 20 }), stayed({ speed: 1 }))
})

test('floating for four seconds is sent back to the last foothold', async () => {
  const hover = [
    { dy: 3, onGround: true },
    { dx: 0.125, ticks: 80 },
  ]
  assert.deepEqual(await attempt([], ...hover), stayed({ floating: 1 }))
  assert.deepEqual(await attempt(['gamemode creative @a'], ...hover), {
    x: 10.5,
    y: 67,
    corrections: {},
  })
  assert.deepEqual(
    (await attempt(['fill 0 64 0 0 67 0 ladder'], { dy: 3 }, { ticks: 90 })).corrections,
    {},
  )
})

test('a long fall is not floating', async () => {
  const fall = await attempt(['tp @a 0 300 0'], { dy: -2, onGround: false, ticks: 100 })
  assert.deepEqual(fall, { x: 0.5, y: 100, corrections: {} })
})

test('a spectator passes through blocks', async () => {
  assert.deepEqual(await attempt([WALL, 'gamemode spectator @a'], { dx: 2 }), {
    x: 2.5,
    y: 64,
    corrections: {},
  })
})

test('a position that is not a number, or a flood of packets, ends the connection', async () => {
  const { bot } = await server.open()
  void bot.step({ dx: Number.NaN }).sync()
  assert.equal(await bot.ended, 'Invalid move player packet received')

  const { bot: chatty } = await server.open()
  for (let i = 0; i < 3500; i++) chatty.send('held_item_slot', { slotId: 0 })
  void chatty.sync()
  assert.equal(await chatty.ended, 'Exceeded packet rate limit')
})
