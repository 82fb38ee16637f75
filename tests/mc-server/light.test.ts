import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Light, skyDimming } from '../../bridge/game/light.ts'
import { Block, parseState, registry } from '../../mc-server/embedded/terrain/registry.ts'

function lightIn(blockAt) {
  const states = new Map()
  const stateOf = (name) => states.get(name) ?? states.set(name, parseState(name)).get(name)
  return new Light({ stateAt: (x, y, z) => stateOf(blockAt(x, y, z)) }, registry, Block)
}

for (const [source, level] of [
  ['torch', 14],
  ['lava', 15],
  ['furnace[lit=true]', 13],
  ['furnace', 0],
  ['campfire[lit=false]', 0],
]) {
  test(`${source} gives ${level}, and one less for each step around a corner`, () => {
    const isTunnel = (x, y, z) => y === 0 && (z === 0 || x === 3)
    const light = lightIn((x, y, z) =>
      !x && !y && !z ? source : isTunnel(x, y, z) ? 'air' : 'stone',
    )
    const levels = [
      [0, 0],
      [-6, 0],
      [3, 4],
      [20, 0],
      [1, 1],
    ].map(([x, z]) => light.level(x, 0, z))
    assert.deepEqual(
      levels,
      [0, 6, 7, 20, 20].map((steps) => Math.max(0, level - steps)),
    )
  })
}

test('sky light falls down a shaft undimmed, and fades sideways and in water', () => {
  const shaft = lightIn((x, y, z) => (y > 63 || (!z && (x ? y === 0 : y >= 0)) ? 'air' : 'stone'))
  assert.deepEqual(
    [0, 1, 8, 15].map((x) => shaft.sky(x, 0, 0)),
    [15, 14, 7, 0],
  )
  const sea = lightIn((_, y) => (y < 63 ? 'water' : 'air'))
  assert.deepEqual(
    [63, 62, 55].map((y) => sea.sky(0, y, 0)),
    [15, 14, 7],
  )
  assert.equal(sea.level(0, 63, 0, skyDimming(18_000, 'clear')), 4)
  assert.deepEqual(
    ['clear', 'rain', 'thunder'].map((weather) => skyDimming(6000, weather)),
    [0, 3, 5],
  )
})
