// The biome map with the bots on it, and the choice of seed.
import { call } from '../api.js'
import { button, element, span } from '../dom.js'
import { asOf, keyOf } from '../episodes.js'
import { shortName, spaced } from '../format.js'
import { Camera } from '../map/camera.js'
import { drawEpisodes, drawScale } from '../map/overlay.js'
import { Tiles } from '../map/tiles.js'

const MOST_SEEDS = 500
const HOVER_MS = 120

/** The narrowest view that the map takes by itself. */
function leastBlocks(run) {
  if (run?.flat) return 40
  return run?.score.max_score ? 200 : 700
}

export function map(root, session) {
  const canvas = element('canvas', { role: 'img', ariaLabel: 'The biome map, with trails' })
  const seeds = element('select', { ariaLabel: 'Seed' })
  const follow = element('input', { type: 'checkbox' })
  const fit = button('Fit', () => camera.release())
  const readout = span('readout')
  const noMap = span('faint')
  const following = element('label', { className: 'button' }, follow, 'Follow the run')
  root.append(canvas, span('tools', seeds, following, fit, noMap), readout)
  const redraw = () => session.notify('map')
  const camera = new Camera(canvas, redraw)
  let tiles = null
  let onShow = {}
  let hover = 0

  seeds.onchange = () => {
    session.following = false
    return session.showSeed(seeds.value)
  }
  follow.onchange = () => {
    session.following = follow.checked
    session.notify('seed')
  }
  canvas.addEventListener('pointermove', (event) => {
    const [x, z] = camera.toWorld(event.offsetX, event.offsetY).map(Math.floor)
    clearTimeout(hover)
    if (!tiles) return
    hover = setTimeout(async () => {
      const { name } = await call(`${session.runPath}/biome/${session.seed}/${x}/${z}`)
      readout.textContent = `${spaced(name ?? 'no map')} · ${x}, ${z}`
    }, HOVER_MS)
  })
  canvas.addEventListener('pointerleave', () => {
    clearTimeout(hover)
    readout.textContent = ''
  })

  session.on(['seed'], () => {
    const { run, seed } = session
    follow.checked = session.following
    if (onShow.run === run && onShow.seed === seed) return
    onShow = { run, seed }
    tiles =
      seed !== null && run.has_map ? new Tiles(`${session.runPath}/map/${seed}`, redraw) : null
    noMap.textContent = tiles
      ? ''
      : `No map: ${run.has_map ? 'the seed is not known' : 'the episodes are in different worlds'}`
    const listed = new Set([...run.experiment.seeds.slice(0, MOST_SEEDS), seed])
    const option = (value) =>
      element('option', { value, selected: value === seed }, `Seed ${value ?? 'unknown'}`)
    const unlisted = run.experiment.seeds.length - listed.size
    const more = element(
      'option',
      { disabled: true },
      `${unlisted} more: put &seed= in the address`,
    )
    seeds.replaceChildren(...[...listed].map(option), ...(unlisted > 0 ? [more] : []))
    camera.release()
  })

  session.on(['map', 'episodes', 'view'], () => {
    const { shown, focus } = session
    const chosen = shown.filter((episode) => keyOf(episode) === focus)
    const context = camera.begin(chosen.length ? chosen : shown, leastBlocks(session.run))
    tiles?.draw(context, camera)
    const looks = shown.map((episode) => ({
      ...asOf(episode, session.tick),
      colour: session.colourOf(episode.policy),
      name: shortName(episode.policy, session.run.policies),
      chosen: chosen.includes(episode),
    }))
    drawEpisodes(context, camera, looks)
    drawScale(context, camera)
  })
}
