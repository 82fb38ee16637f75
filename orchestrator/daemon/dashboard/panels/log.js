// The run's latest events.
import { element, span, title } from '../dom.js'
import { formatValue, shortName, spaced } from '../format.js'

const MOST_ROWS = 150
const HIDDEN_KEYS = new Set([
  'time',
  'level',
  'event',
  'policy',
  'seed',
  'episode',
  'bot',
  'inventory',
])

export function log(root, session) {
  const list = element('div', { className: 'scroll', role: 'log', tabIndex: 0 })
  const problems = element('input', {
    type: 'checkbox',
    onchange: () => session.showProblems(problems.checked),
  })
  const extent = span('faint')
  root.append(
    title('Log', extent, element('label', { className: 'faint' }, problems, 'problems only')),
    list,
  )
  let rows = new Map()

  const row = (event) => {
    const who =
      'policy' in event
        ? `${shortName(event.policy, session.run.policies)} ${event.episode} · ${event.seed ?? 'seed unknown'}`
        : event.bot
    const details = Object.entries(event)
      .filter(([key, value]) => !HIDDEN_KEYS.has(key) && value !== null)
      .map(([key, value]) => `${key}=${formatValue(value)}`)
    if (session.run.team > 1 && Number.isInteger(event.bot)) details.unshift(`by=bot${event.bot}`)
    return element(
      'p',
      {},
      span('faint', new Date(event.time).toLocaleTimeString('en-GB')),
      span('who', who),
      span(event.level, spaced(event.event), span('faint', ` ${details.join(' ')}`)),
    )
  }

  session.on(['log'], () => {
    const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 30
    const { lines, total, startsLate } = session.problems ?? session.log
    const cut = `latest ${Math.min(total, MOST_ROWS)}${startsLate ? '' : ` of ${total}`}`
    const whole = total || !session.problems ? '' : 'no problems'
    extent.textContent = startsLate || total > MOST_ROWS ? `${cut}; biomefleet tail has all` : whole
    rows = new Map(lines.slice(-MOST_ROWS).map((event) => [event, rows.get(event) ?? row(event)]))
    list.replaceChildren(...rows.values())
    if (atEnd) list.scrollTop = list.scrollHeight
  })
}
