// Requests to the daemon's API, and finding it again after a restart.
import { showNotice, showOutage } from './notices.js'

const SILENCE_MS = 5000
const NOT_ANSWERING = 'biomefleet is not answering.'
const OLD_LINK = 'This link is out of date. biomefleet status prints the new one.'

class Outage extends Error {}
/** Why the daemon is out of reach, or null. */
let outage = null

/** Paths are relative, since the page's own path holds its key. */
export async function request(path, options) {
  const response = outage ? null : await fetch(`api/${path}`, options).catch(() => null)
  if (!response || response.status === 401) {
    outage ??= response ? OLD_LINK : NOT_ANSWERING
    throw new Outage(outage)
  }
  if (response.ok) return response
  throw Object.assign(new Error((await response.json()).error), { status: response.status })
}

export const call = async (path, options) => (await request(path, options)).json()

/** Calls `refresh` for ever, and reports its errors and those of any other request. */
export async function poll(refresh, everyMs) {
  const report = (error) => error instanceof Outage || showNotice(error.message)
  addEventListener('unhandledrejection', ({ reason }) => report(reason))
  let answeredAt = Date.now()
  const show = () => {
    const silent = Date.now() - answeredAt > SILENCE_MS && !document.hidden
    showOutage(outage ?? (silent ? NOT_ANSWERING : null), answeredAt)
  }
  setInterval(show, 1000)
  for (;;) {
    if (outage) outage = await lookForDaemon().catch(() => NOT_ANSWERING)
    if (!outage) await refresh().catch(report)
    if (!outage) answeredAt = Date.now()
    show()
    await new Promise((resolve) => setTimeout(resolve, everyMs))
  }
}

/** Another program may have taken the port, so the key is sent only to one that knows it. */
async function lookForDaemon() {
  const challenge = crypto.getRandomValues(new Uint32Array(4)).join('')
  const { proof } = await (await fetch(`/proof?of=${challenge}`)).json()
  // Browsers have no HMAC for plain HTTP to another machine, where the key is in the open anyway.
  if (!crypto.subtle) return null
  const bytes = (text) => new TextEncoder().encode(text)
  const path = bytes(location.pathname.match(/\/view\/\w+\//)?.[0])
  const key = await crypto.subtle.importKey('raw', path, { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ])
  const digest = new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes(challenge)))
  const expected = [...digest].map((byte) => byte.toString(16).padStart(2, '0')).join('')
  return proof === expected ? null : OLD_LINK
}
