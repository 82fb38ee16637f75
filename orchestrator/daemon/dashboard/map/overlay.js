// What is drawn over the map: trails, targets, gains in score, bots and the scale.
import { teamOf } from '../episodes.js'
import { spaced } from '../format.js'

const SHADOW = '#0b0f14'
const MOST_LABELS = 24
const LINE_PIXELS = 13

export function drawEpisodes(context, camera, episodes) {
  const moving = episodes.filter(({ trail }) => trail.length)
  const anyChosen = moving.some(({ chosen }) => chosen)
  const taken = []
  const place = (at, text, colour) => labelIfRoom(context, taken, at, text, colour)
  context.lineJoin = context.lineCap = 'round'
  context.font = '600 11px Inter, system-ui, sans-serif'
  context.textBaseline = 'middle'
  for (const episode of moving.sort((a, b) => a.chosen - b.chosen)) {
    const { trail, gains, targets, colour, chosen, termination } = episode
    const points = trail.map(([, x, , z]) => camera.toCanvas(x, z))
    const head = points.at(-1)
    context.globalAlpha = anyChosen && !chosen ? 0.35 : 1
    line(context, points, colour, chosen ? 2.5 : 1.8)
    if (!termination && targets.length) {
      const ahead = stillAhead(targets, trail.at(-1)).map(([x, z]) => camera.toCanvas(x, z))
      context.setLineDash([2, 6])
      line(context, [head, ...ahead], colour, 1.5)
      context.setLineDash([])
      context.beginPath()
      context.arc(...ahead.at(-1), 6, 0, 2 * Math.PI)
      outline(context, colour, 1.5)
    }
    for (const { name, x, z } of gains) {
      dot(context, camera.toCanvas(x, z), 3, colour)
      if (chosen) place(camera.toCanvas(x, z), spaced(name), 'white')
    }
    // The trail is the first bot's.
    for (const { index, x, z } of teamOf(episode)) {
      if (index === 0 || x === undefined) continue
      dot(context, camera.toCanvas(x, z), 4, colour)
      if (chosen) place(camera.toCanvas(x, z), `bot${index}`, colour)
    }
    dot(context, head, termination ? 4 : 5.5, termination === 'died' ? '#ff4d4d' : colour)
  }
  context.globalAlpha = 1
  if (anyChosen || moving.length > MOST_LABELS) return
  for (const { trail, name, episode, colour } of moving) {
    const [, x, , z] = trail.at(-1)
    place(camera.toCanvas(x, z), `${name} ${episode}`, colour)
  }
}

export function drawScale(context, camera) {
  const blocks = [5, 10, 50, 100, 250, 500, 1000, 2000].findLast(
    (size) => size * camera.scale <= 150,
  )
  const start = [16, camera.height - 18]
  const end = [start[0] + blocks * camera.scale, start[1]]
  line(context, [start, end], 'white', 2)
  label(context, end, `${blocks} blocks`, 'white')
}

/** Events do not say which waypoints were passed, so the bot is taken to be by the nearest. */
function stillAhead(targets, [, x, , z]) {
  const distances = targets.map((target) => Math.hypot(target[0] - x, target[1] - z))
  const nearest = distances.indexOf(Math.min(...distances))
  const [here, next] = [targets[nearest], targets[nearest + 1]]
  const passed = next && distances[nearest + 1] < Math.hypot(next[0] - here[0], next[1] - here[1])
  return targets.slice(passed ? nearest + 1 : nearest)
}

function line(context, points, colour, width) {
  context.beginPath()
  for (const [left, top] of points) context.lineTo(left, top)
  outline(context, colour, width)
}

function outline(context, colour, width) {
  Object.assign(context, { strokeStyle: `${SHADOW}b0`, lineWidth: width + 2 }).stroke()
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke()
}

function dot(context, [left, top], radius, colour) {
  context.beginPath()
  context.arc(left, top, radius, 0, 2 * Math.PI)
  Object.assign(context, { fillStyle: colour, strokeStyle: SHADOW, lineWidth: 2.5 }).stroke()
  context.fill()
}

/** A label moves up or down to keep clear of those before it, or else is left out. */
function labelIfRoom(context, taken, [left, top], text, colour) {
  const right = left + context.measureText(text).width
  const isFree = (at) =>
    taken.every(
      (box) => box.right < left || right < box.left || Math.abs(box.at - at) >= LINE_PIXELS,
    )
  const at = [0, 1, -1, 2, -2].map((lines) => top + lines * LINE_PIXELS).find(isFree)
  if (at === undefined) return
  taken.push({ left, right, at })
  label(context, [left, at], text, colour)
}

function label(context, [left, top], text, colour) {
  Object.assign(context, { fillStyle: colour, strokeStyle: SHADOW, lineWidth: 3.5 })
  context.strokeText(text, left + 10, top)
  context.fillText(text, left + 10, top)
}
