// The list of persistent bots, the chosen one's buttons, and the form for its orders.
import { button, element, empty, fill, paragraph, span, title } from '../dom.js'
import { spaced } from '../format.js'
import { showNotice } from '../notices.js'

const NO_MODEL = 'start the daemon with --llm-model, or name one with biomefleet tell --bot NAME'

/** A line of text and a button. The text stays if it is refused. */
function entry(properties, verb, send) {
  const input = element('input', { required: true, autocomplete: 'off', ...properties })
  const submit = button(verb)
  const onsubmit = async (event) => {
    event.preventDefault()
    const typed = input.value
    if (!typed.trim()) return showNotice(`${properties.ariaLabel}: type more than spaces.`)
    submit.disabled = true
    await send(typed.trim()).finally(() => {
      submit.disabled = false
    })
    if (input.value === typed) input.value = ''
  }
  return { form: element('form', { className: 'line', onsubmit }, input, submit), input, submit }
}

export function botList(root, store) {
  const list = element('nav', { className: 'scroll' })
  const field = { placeholder: 'Name', ariaLabel: 'Name of a new bot', maxLength: 16 }
  const { form } = entry(field, 'Spawn', async (name) => {
    if (!/^[\p{L}\p{N}_]+$/u.test(name)) throw new Error('A name has only letters, digits and _.')
    const known = store.bots.some((bot) => bot.name.toLowerCase() === name.toLowerCase())
    if (!known) await store.post('', { beside: store.bot?.name }, name)
    await store.show(name)
  })
  const where = paragraph('faint hint')
  root.append(title('Bots'), list, form, where)

  const row = (bot) =>
    element(
      'button',
      {
        className: 'run',
        ariaCurrent: String(bot === store.bot),
        onclick: () => store.show(bot.name),
      },
      span('line', span('grow name', bot.name), span(`state ${bot.state}`, bot.state)),
      span('line faint', span('grow', bot.error ?? bot.order ?? 'No order yet')),
    )

  const none = 'No bots yet. Spawn one here, or with biomefleet bots spawn NAME.'
  store.on(() => {
    fill(list, store.bots.map(row), !store.bots.length && empty(none))
    const world = store.bot ? `the world of ${store.bot.name}` : 'a new world'
    const model = (store.bot ? store.bot.model : store.hasModel) ? '' : ', with no model for orders'
    where.textContent = `A new bot starts in ${world}${model}.`
  })
}

export function heading(root, store) {
  store.on(() => {
    const { bot } = store
    if (!bot)
      return fill(root, store.name && span('warning', `There is no bot called ${store.name}.`))
    const place = [bot.x, bot.y, bot.z].map(Math.floor).join(' ')
    const facts = [bot.player, place, spaced(bot.biome ?? ''), `health ${Math.ceil(bot.health)}`]
    const post = (verb) => () => store.post(verb, {}, bot.name)
    const remove = () => confirm(`Remove ${bot.name}, with all it carries?`) && post('/remove')()
    fill(
      root,
      element('h2', {}, bot.name),
      span(`state ${bot.state}`, bot.state),
      bot.error
        ? span('grow error', bot.error)
        : span('grow faint', facts.filter(Boolean).join(' · ')),
      button('Stop', post('/stop')),
      bot.state === 'manual'
        ? button('Hand back', post('/hand-back'))
        : button('Take over', post('/take-over')),
      button('Remove', remove),
    )
  })
}

export function orderForm(root, store) {
  const { form, input, submit } = entry({ ariaLabel: 'Order', maxLength: 2000 }, 'Tell', (words) =>
    store.post('/orders', { words }).then(() => store.show(store.bot.name)),
  )
  const carried = paragraph('faint')
  const news = paragraph('warning')
  root.append(form, news, carried)
  store.on(() => {
    root.hidden = !store.bot
    const working = store.bot?.state === 'working'
    input.placeholder = working ? 'Such as: you are stuck' : 'Such as: make a stone pickaxe'
    submit.textContent = working ? 'Interrupt' : 'Tell'
    const { name, model, state } = store.bot ?? {}
    const held = state === 'manual' && `An order waits until ${name} is handed back.`
    news.textContent = model
      ? held || store.bot.news
      : `No model is set, so ${name} takes no orders: ${NO_MODEL}.`
    const items = Object.entries(store.bot?.inventory ?? {})
    const words = items.map(([item, number]) => `${number} ${spaced(item)}`).join(', ')
    carried.textContent = `Carries ${words || 'nothing'}`
  })
}
