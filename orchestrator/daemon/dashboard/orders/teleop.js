// A picture of what the chosen bot sees, and keyboard control of it.
import { request } from '../api.js'
import { element, span } from '../dom.js'

const STEERING_MS = 100
const WATCHING_MS = 500
const KEEP_ALIVE_MS = 10_000
/** By their places on the keyboard, whatever its layout. */
const KEYS = {
  KeyW: 'forward',
  KeyS: 'back',
  KeyA: 'left',
  KeyD: 'right',
  ArrowLeft: 'turn_left',
  ArrowRight: 'turn_right',
  ArrowUp: 'look_up',
  ArrowDown: 'look_down',
  Space: 'jump',
  ShiftLeft: 'sneak',
  KeyR: 'sprint',
  KeyF: 'attack',
  KeyE: 'use',
  ...Object.fromEntries([...'123456789'].map((digit) => [`Digit${digit}`, digit])),
}
const HELP =
  'W A S D walk · arrows look · Space jump · Shift sneak · R sprint · F dig or hit · E use · ' +
  '1–9 hotbar · Esc hand back'

export function teleop(root, store) {
  const held = new Set()
  let steered = null
  let watched = null
  let sentAt = 0
  let sent = Promise.resolve()
  /** In order, or a key's release could overtake its press. */
  const send = (keys = [...held]) => {
    sentAt = Date.now()
    const [body, name] = [{ held: keys }, steered]
    sent = sent.then(() => name && store.post('/keys', body, name)).catch(() => {})
    return sent
  }
  const onkey = (event) => {
    if (!steered) return
    if (event.code === 'Escape' && event.type === 'keydown') store.post('/hand-back')
    if (!KEYS[event.code]) return
    event.preventDefault()
    if (event.repeat) return
    held[event.type === 'keydown' ? 'add' : 'delete'](KEYS[event.code])
    send()
  }
  const canvas = element('canvas', {
    width: 384,
    height: 216,
    tabIndex: 0,
    ariaLabel: 'The bot’s view',
    onkeydown: onkey,
    onkeyup: onkey,
    onblur: () => {
      if (!held.size) return
      held.clear()
      send()
    },
  })
  root.append(span('view', canvas, span('crosshair', '+')), span('faint help', HELP))
  root.hidden = true

  async function draw(name) {
    const response = await request(store.path('/view', name))
    if (response.status !== 200) return
    const picture = await createImageBitmap(await response.blob())
    if (name === watched)
      canvas.getContext('2d').drawImage(picture, 0, 0, canvas.width, canvas.height)
  }
  async function repeat() {
    // A window with no key down says nothing of the keys, so a second one releases none.
    if (steered && held.size) send()
    else if (steered && Date.now() - sentAt > KEEP_ALIVE_MS) send(null)
    // The store's own poll reports a daemon that is not answering.
    if (watched && !document.hidden) await draw(watched).catch(() => {})
    setTimeout(repeat, steered ? STEERING_MS : WATCHING_MS)
  }
  repeat()

  store.on(() => {
    const { name = null, state = 'lost' } = store.bot ?? {}
    if (name !== watched) canvas.getContext('2d').reset()
    watched = name
    root.hidden = state === 'lost'
    const next = state === 'manual' ? name : null
    if (next === steered) return
    steered = next
    held.clear()
    root.classList.toggle('steered', Boolean(next))
    if (next) canvas.focus()
    else canvas.blur()
  })
}
