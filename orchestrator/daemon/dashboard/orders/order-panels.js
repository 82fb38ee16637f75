// One order: its plan steps, its script, its subgoals and its calls to the model.
import { element, empty, fill, paragraph, span, title } from '../dom.js'
import { count, gameTime, spaced } from '../format.js'

const MOST_NOTES = 2
const SHOWN_ABOVE = /^plan: |: (done|failed) /
const PURPOSES = { plan: 'Planner', write: 'Writer', judge: 'Judge' }

/** A skill's parameters or its result, in words. */
function inWords(value) {
  if (typeof value !== 'object' || value === null) return String(value)
  if (Array.isArray(value))
    return value.map(inWords).join(value.every(Number.isFinite) ? ' ' : ', ')
  return Object.entries(value)
    .map(([name, field]) => `${spaced(name)} ${inWords(field)}`)
    .join(', ')
}

/** A titled list that scrolls, drawn from the order on show. */
function panel(root, store, name, draw, aside = () => []) {
  const extra = span('line faint')
  const body = element('div', { className: 'scroll' })
  root.append(title(name, extra), body)
  store.on(() => {
    const atEnd = body.scrollHeight - body.scrollTop - body.clientHeight < 30
    fill(extra, store.order ? aside(store.order) : [])
    fill(body, store.order ? draw(store.order) : empty('No order yet.'))
    if (atEnd && name === 'Order') body.scrollTop = body.scrollHeight
  })
}

export function progress(root, store) {
  const task = ({ action, parameters, state, outcome, ticks }) =>
    paragraph(
      'task',
      span(`state ${state}`, state),
      span(
        '',
        element('b', {}, spaced(action)),
        ` ${inWords(parameters)}`,
        outcome && span('faint', ` → ${state === 'done' ? inWords(JSON.parse(outcome)) : outcome}`),
      ),
      ticks > 0 && span('faint', gameTime(ticks)),
    )
  const draw = (order) => [
    paragraph('words', order.words, order.commander && span('faint', ` from ${order.commander}`)),
    ...order.remarks.map((remark) => paragraph('warning', `Then: ${remark}`)),
    order.plan && paragraph('faint', `${order.plan} (${order.reasoning})`),
    ...order.tasks.map(task),
    ...(order.ok === null
      ? Object.values(order.notes)
          .filter((note) => !SHOWN_ABOVE.test(note))
          .slice(-MOST_NOTES)
          .map((note) => paragraph('faint', note))
      : [
          paragraph(
            order.ok ? 'reply' : 'reply error',
            order.reply || 'Done.',
            order.ok &&
              span(
                'faint',
                order.verified ? ' Its checks hold.' : ' This is the model’s own word.',
              ),
          ),
        ]),
  ]
  const step = (text, id) => {
    const { name, orders } = store.bot
    const onclick = () => store.show(name, id === orders.at(-1) ? null : id)
    return orders.includes(id) && element('button', { onclick }, text)
  }
  panel(root, store, 'Order', draw, ({ id }) => [
    step('‹ earlier', id - 1),
    step('later ›', id + 1),
  ])
}

export function script(root, store) {
  const attempt = ({ script, code, verdicts, fault, worked }, index, all) => {
    const { tasks } = store.order
    const current = tasks.some(
      (task) => task.state === 'running' && task.parameters.name === script,
    )
    const running = current && index === all.length - 1
    const state = worked ? 'done' : fault ? 'failed' : running ? 'running' : 'stopped'
    return element(
      'article',
      {},
      paragraph('line', span('name', script), span(`state ${state}`, state)),
      element('pre', {}, code),
      fault && paragraph('error', fault),
      !fault && verdicts.length > 0 && paragraph('faint', `Judge: ${verdicts.at(-1)}`),
    )
  }
  const aside = ({ attempts }) => span('', count(attempts.length, 'attempt'))
  panel(root, store, 'Script', ({ attempts }) => attempts.map(attempt).reverse(), aside)
  store.on(() => {
    root.hidden = !store.order?.attempts.length
  })
}

export function subgoals(root, store) {
  const branch = (all, parent) =>
    element(
      'ul',
      {},
      all
        .filter((subgoal) => (subgoal.parent || null) === parent)
        .map(({ goal, done, check }) =>
          element(
            'li',
            { className: done ? 'reached' : '' },
            span('mark', done ? '✓' : '○'),
            goal,
            done &&
              !check &&
              !all.some((other) => other.parent === goal) &&
              span('faint', ' unchecked'),
            branch(all, goal),
          ),
        ),
    )
  panel(root, store, 'Subgoals', (order) =>
    order.subgoals.length ? branch(order.subgoals, null) : empty('The model has set none.'),
  )
}

export function calls(root, store) {
  const tokens = (call) => call.prompt_tokens + call.completion_tokens
  const row = (call) =>
    element(
      'article',
      { title: call.reply },
      paragraph(
        'line',
        span('grow name', PURPOSES[call.purpose]),
        call.seconds === null
          ? span('state running', 'thinking')
          : span(
              'faint',
              `${call.prompt_tokens} in · ${call.completion_tokens} out · ${call.seconds.toFixed(1)} s`,
            ),
      ),
      call.fault && paragraph('error', call.fault),
    )
  const totals = (order) => {
    const total = order.calls.reduce((sum, call) => sum + tokens(call), 0)
    return span('', `${count(order.calls.length, 'call')} · ${count(total, 'token')}`)
  }
  panel(root, store, 'Model', (order) => order.calls.map(row).reverse(), totals)
}
