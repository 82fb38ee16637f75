import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Client } from '../client.ts'
import { server } from '../harness.ts'

test('a lone bot sends ticks in batches, and the world runs just those', async () => {
  const { bot, state } = await server.open()
  assert.deepEqual(await bot.sync(), { alone: true })
  assert.equal((await state()).world_tick, 0)
  await bot.step({ dx: 0.25, ticks: 100 }).sync()
  assert.partialDeepStrictEqual(await state(), { x: 25.5, world_tick: 100 })
})

test('packets are held until the clock message', async () => {
  const { bot, state, run } = await server.open()
  await bot.sync()
  bot.step({ dx: 1 })
  await run('difficulty')
  assert.partialDeepStrictEqual(await state(), { x: 0.5, world_tick: 0 })
})

test('all four movement packets end a tick, but not the answer to a teleport', async () => {
  const { bot, state, run } = await server.open()
  await run('tp @a 5 64 5')
  await bot.settle()
  bot.send('flying', { onGround: true })
  bot.send('look', { yaw: 1, pitch: 2, onGround: true })
  bot.send('position_look', { ...bot.at, yaw: 1, pitch: 2, onGround: true })
  await bot.wait(1)
  assert.equal((await state()).world_tick, 4)
})

test('each world has its own clock', async () => {
  const [first, second] = [await server.open(), await server.open()]
  await first.bot.wait(7)
  assert.equal((await second.state()).world_tick, 0)
})

test('a world waits for its slowest bot, and goes on when that one leaves', async () => {
  const { bots, state } = await server.open({ players: 2 })
  const eager = bots[0].wait(3)
  assert.deepEqual(await bots[1].wait(1), { alone: false })
  assert.equal((await state()).world_tick, 1)
  bots[1].socket.end()
  assert.deepEqual(await eager, { alone: true })
  assert.equal((await state()).world_tick, 3)
})

test('inputs apply in the order of the roster, whoever joins or sends first', async () => {
  const world = await server.open({ players: 2, join: false })
  const second = await Client.join(server.port, world.names[1])
  const first = await Client.join(server.port, world.names[0])
  await world.run(`give ${world.names[0]} oak_planks`, `give ${world.names[1]} glass`)
  await second.place([2, 63, 0]).sync()
  assert.deepEqual(await world.blocks([2, 64, 0]), ['air'])
  await Promise.all([second.wait(1), first.place([2, 63, 0]).wait(1)])
  assert.deepEqual(await world.blocks([2, 64, 0]), ['oak_planks'])
  assert.partialDeepStrictEqual(await world.state(1), {
    inventory: { glass: 1 },
    corrections: { place: 1 },
  })
  assert.deepEqual(second.all('block_change')[0].location, { x: 2, y: 64, z: 0 })
})

test('each clock message gets its answer, even when sent without waiting', async () => {
  const { bot, state } = await server.open()
  await Promise.all([bot.step({ dx: 8, ticks: 4 }).sync(), bot.wait(1), bot.sync()])
  assert.partialDeepStrictEqual(await state(), { x: 32.5, world_tick: 5 })
})

test('the answer to a teleport takes no time, and so gains no ground', async () => {
  const { bot, state } = await server.open()
  bot.at.x += 5
  bot.teleportId = 1
  bot.confirm()
  await bot.sync()
  assert.partialDeepStrictEqual(await state(), { x: 0.5, world_tick: 0 })
})
