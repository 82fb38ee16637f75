import assert from 'node:assert/strict'
import { test } from 'node:test'
import { UNLOADED } from '../../bridge/game/grid.ts'
import { dice, FakeRider, Sandbox, stateOf } from './playground.ts'

/** A bot at the origin, on ground made of [corner, corner, block] fills. */
function riderIn(fills = [], y = 64) {
  const grid = new Sandbox()
  for (const fill of fills) grid.fill(...fill)
  return new FakeRider(grid, 0.5, y, 0.5)
}

/** A band across the whole world, too long to go round. */
function band(x0, x1, y0, y1, block) {
  return [[x0, y0, -128], [x1, y1, 127], block]
}

function assertCrosses(rider, ticks, goal = [30, 0]) {
  const outcome = rider.travel([goal], ticks)
  const { x, y, z } = rider.player
  assert.equal(outcome, 'arrived', `${outcome} at ${x} ${y} ${z} on tick ${rider.tick}`)
}

test('open ground is crossed at a sprint-jump on any heading', () => {
  for (const angle of [0, 0.4, 0.8, 2, 4.4]) {
    assertCrosses(riderIn(), (200 / 6.9) * 20, [200 * Math.cos(angle), 200 * Math.sin(angle)])
  }
})

test('waypoints are passed without stopping', () => {
  const waypoints = [20, 40, 60, 80, 100].map((x, i) => [x, 4 * (i % 2), 3])
  assert.equal(riderIn().travel(waypoints, (100 / 6.6) * 20), 'arrived')
})

test('a close tolerance is met, from a block of partial height', () => {
  assertCrosses(riderIn([[[-2, 63, -2], [4, 63, 4], 'mud']], 63.875), 60, [2.2, 1.1, 0.3])
})

test('a wall is gone round by its door, and left standing', () => {
  const rider = riderIn([band(10, 10, 64, 80, 'stone'), [[10, 64, 12], [10, 65, 12], 'air']])
  assertCrosses(rider, 170)
  assert.equal(rider.dug + rider.placed, 0)
})

test('a narrow chasm is leapt and a wide one bridged', () => {
  const leaping = riderIn([band(10, 11, 20, 63, 'air')])
  assertCrosses(leaping, 110)
  assert.equal(leaping.placed, 0)
  const bridging = riderIn([band(10, 17, 20, 63, 'air')])
  assertCrosses(bridging, 200)
  assert.ok(bridging.placed > 3)
})

test('a cliff is climbed on a pillar, or by digging steps when there are no blocks', () => {
  const cliff = band(10, 40, 64, 69, 'dirt')
  const building = riderIn([cliff])
  assertCrosses(building, 190)
  assert.equal(building.placed, 5)
  const digging = riderIn([cliff])
  digging.scaffolding = 0
  assertCrosses(digging, 600)
})

test('a tall hedge is dug through', () => {
  const rider = riderIn([band(10, 12, 64, 90, 'oak_leaves')])
  assertCrosses(rider, 190)
  assert.equal(rider.dug, 6)
})

test('a bot buried in a cave digs its way up', () => {
  const rider = riderIn(
    [
      [[-9, 52, -9], [9, 63, 9], 'dirt'],
      [[-1, 54, -1], [1, 56, 1], 'air'],
    ],
    54,
  )
  assertCrosses(rider, 500)
})

test('a lake is swum at a sprint, breathing, and left by a steep bank', () => {
  const rider = riderIn([band(3, 100, 50, 62, 'water'), band(101, 120, 64, 65, 'stone')])
  assertCrosses(rider, (98 / 3.7) * 20 + 130, [110, 0])
  assert.ok(rider.leastAir > 250)
})

test('a bank one block above the water is climbed from any depth', () => {
  for (const bed of [62, 61, 55]) {
    const rider = riderIn([band(-9, 9, 63, 63, 'air'), band(-9, 9, bed, 62, 'water')], 62)
    assertCrosses(rider, 220)
    assert.ok(rider.placed > 0)
  }
})

test('a bot at the bottom of the sea, or under ice, comes up and gets ashore', () => {
  const sea = band(-20, 20, 40, 63, 'water')
  for (const fills of [[sea], [sea, [[-9, 63, -9], [20, 63, 9], 'ice']]]) {
    const rider = riderIn(fills, 40)
    assertCrosses(rider, 500)
    assert.ok(rider.leastAir > 0)
  }
})

test('a bot in a flooded cave finds air that lies down and round a corner', () => {
  const rider = riderIn(
    [
      [[0, 58, 0], [0, 61, 0], 'water'],
      [[0, 57, 0], [5, 58, 0], 'water'],
      [[5, 57, 0], [6, 63, 1], 'water'],
    ],
    60,
  )
  assertCrosses(rider, 600)
  assert.ok(rider.leastAir > -20, `${rider.leastAir}`)
})

test('lava, cactus, bushes, magma and powder snow are never touched', () => {
  const hazards = {
    lava: 63,
    magma_block: 63,
    powder_snow: 63,
    cactus: 64,
    'sweet_berry_bush[age=3]': 64,
  }
  for (const [block, y] of Object.entries(hazards)) {
    const roll = dice(3)
    const rider = riderIn()
    for (let i = 0; i < 900; i++) rider.grid.set(3 + roll(70), y, roll(60) - 30, stateOf(block))
    assertCrosses(rider, 400, [80, 0])
    assert.equal(rider.harmedTicks, 0, block)
  }
})

test('a bot that starts in lava, or deep in powder snow, gets out', () => {
  const burning = riderIn([[[-1, 63, -1], [1, 63, 1], 'lava']], 63)
  assertCrosses(burning, 160)
  assertCrosses(riderIn([[[-4, 60, -4], [4, 63, 4], 'powder_snow']], 60), 400)
})

test('a bot that may not edit gives up at once when boxed in, and changes nothing', () => {
  const rider = riderIn([[[0, 60, 0], [0, 63, 0], 'air']], 60)
  rider.mayEdit = false
  assert.equal(rider.travel([[30, 0]], 10), 'gave up')
  rider.mayEdit = true
  rider.runner.stop()
  rider.runner.stop()
  assertCrosses(rider, 160)
})

function refuse(rider, isRefused) {
  rider.referee = ({ x, y, z }) => {
    if (!isRefused(rider.player)) return
    rider.player.place(x, y, z)
    rider.corrections++
  }
}

test('a way that the server refuses is left for another', () => {
  const rider = riderIn()
  refuse(rider, ({ x, z }) => x > 10 && x < 12 && Math.abs(z) < 2.5)
  assertCrosses(rider, 250)
})

test('a dig or a block that the server keeps undoing is given up', () => {
  const digging = riderIn([band(10, 10, 64, 111, 'oak_leaves')])
  digging.scaffolding = 0
  digging.grid.set = () => {}
  assert.equal(digging.travel([[30, 0]], 1500), 'gave up')
  const building = riderIn([band(10, 40, 64, 69, 'bedrock')])
  building.grid.set = () => {}
  assert.equal(building.travel([[30, 0]], 1500), 'gave up')
})

test('a soft landing is no proof that falls are harmless', () => {
  for (const [ground, outcome] of [
    ['stone', 'arrived'],
    ['hay_block', 'gave up'],
  ]) {
    const rider = riderIn([band(-5, 40, 64, 99, 'stone'), band(41, 70, 64, 91, ground)], 100)
    rider.mayEdit = false
    assert.equal(rider.travel([[60, 0]], 300), 'arrived')
    assert.equal(
      rider.travel(
        [
          [45, 0],
          [90, 0],
        ],
        400,
      ),
      outcome,
    )
  }
})

test('a hungry bot still swims across', () => {
  const rider = riderIn([band(3, 25, 50, 63, 'water')])
  rider.player.maySprint = false
  assertCrosses(rider, 330)
  assert.ok(rider.leastAir > 250)
})

test('a server that refuses every move is given up on within two seconds', () => {
  const rider = riderIn()
  refuse(rider, () => true)
  assert.equal(rider.travel([[30, 0]], 40), 'gave up')
})

test('a silent stall brings another heading within two seconds, and in the end a stop', () => {
  const rider = riderIn()
  const headings = []
  rider.referee = (before) => {
    rider.player.copy(before)
    rider.player.onGround = true
    headings.push(rider.controls.yaw)
  }
  assert.equal(rider.travel([[30, 0]], 500), 'gave up')
  assert.notEqual(headings[39], headings[20])
})

test('the bot waits at the edge of the loaded chunks, and goes on when they come', () => {
  const late = { stateAt: (x, y) => (x >= 32 && rider.tick < 200 ? UNLOADED : +(y < 64)) }
  const rider = new FakeRider(late, 0.5, 64, 0.5)
  assertCrosses(rider, 500, [100, 0])
  const ended = { stateAt: (x, y) => (x >= 32 ? UNLOADED : +(y < 64)) }
  assert.equal(new FakeRider(ended, 0.5, 64, 0.5).travel([[100, 0]], 400), 'gave up')
})

test('once a fall has hurt, no other is taken', () => {
  const rider = riderIn(
    [
      band(-5, 5, 64, 79, 'stone'),
      band(6, 30, 64, 71, 'stone'),
      ...[0, 1, 2].map((i) => [[31 + i, 64, 15], [31 + i, 69 - 2 * i, 16], 'stone']),
    ],
    80,
  )
  let falls = 0
  rider.referee = ({ fallDistance }) => {
    if (!rider.player.onGround || fallDistance <= 3.5) return
    rider.health -= Math.ceil(fallDistance - 3)
    falls++
  }
  assertCrosses(rider, 400, [50, 0])
  assert.equal(falls, 1)
})

test('rough wooded ground is crossed, the same way each time', () => {
  const trails = [0, 1].map(() => {
    const roll = dice(9)
    const rider = riderIn()
    for (let i = 0; i < 900; i++) {
      const [x, z] = [6 + roll(100), roll(80) - 40]
      if (i % 3) rider.grid.fill([x, 64, z], [x + roll(5), 64 + roll(3), z + roll(5)], 'dirt')
      else {
        rider.grid.fill([x - 2, 67, z - 2], [x + 2, 69, z + 2], 'oak_leaves')
        rider.grid.fill([x, 64, z], [x, 68, z], 'oak_log')
      }
    }
    const trail = []
    rider.referee = ({ x, y, z }) => trail.push([x, y, z])
    assertCrosses(rider, 560, [115, 5])
    return trail
  })
  assert.deepEqual(trails[0], trails[1])
})
