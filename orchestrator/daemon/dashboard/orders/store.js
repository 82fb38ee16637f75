// The state of the orders page: the persistent bots, the chosen one, and one of its orders.
import { keepPlace, placeOf } from '../address.js'
import { call, poll } from '../api.js'

const POLL_MS = 400

export class OrdersStore {
  bots = []
  order = null
  /** Whether a bot that is spawned here gets a model from the daemon. */
  hasModel = true
  #polls = 0
  #listeners = []

  get name() {
    return placeOf('bot')
  }

  /** Undefined if the chosen bot is gone, so that no other gets its orders. */
  get bot() {
    return this.#chosenOf(this.bots)
  }

  on(listener) {
    this.#listeners.push(listener)
  }

  path(rest, name = this.bot.name) {
    return `bots/${encodeURIComponent(name)}${rest}`
  }

  post(rest, body = {}, name = this.bot.name) {
    return call(this.path(rest, name), { method: 'POST', body: JSON.stringify(body) })
  }

  /** With no id of an earlier order, it follows the latest. */
  show(name, id = null) {
    keepPlace({ bot: name, order: id })
    return this.#poll()
  }

  start() {
    return poll(() => this.#poll(), POLL_MS)
  }

  #chosenOf(bots) {
    return bots.find(({ name }) => name.toLowerCase() === this.name?.toLowerCase())
  }

  async #poll() {
    const serial = ++this.#polls
    const { bots, has_model } = await call('bots')
    if (this.name === null && bots.length) keepPlace({ bot: bots[0].name })
    const [bot, pinned] = [this.#chosenOf(bots), Number(placeOf('order'))]
    const id = bot?.orders.includes(pinned) ? pinned : bot?.orders.at(-1)
    const order = id ? await call(this.path(`/orders/${id}`, bot.name)) : null
    if (serial !== this.#polls) return
    Object.assign(this, { bots, order, hasModel: has_model })
    for (const listener of this.#listeners) listener()
  }
}
