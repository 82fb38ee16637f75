// Errors, which stay until they are dismissed, and the mark of a page whose data is old.
import { element, span } from './dom.js'

const outage = element('p', { id: 'outage', role: 'alert', hidden: true })
const notices = element('div', { id: 'notices' }, outage)
document.body.append(notices)

export function showNotice(text) {
  if ([...notices.children].some((shown) => shown.firstChild?.textContent === text)) return
  const dismiss = element('button', { ariaLabel: 'Dismiss', onclick: () => notice.remove() }, '×')
  const notice = element('p', { role: 'alert' }, span('', text), dismiss)
  notices.append(notice)
}

/** With no reason, the page is current again. */
export function showOutage(reason, answeredAt) {
  const time = new Date(answeredAt).toLocaleTimeString('en-GB')
  const textContent = reason ? `${reason} This page is as it was at ${time}.` : ''
  if (outage.textContent !== textContent) Object.assign(outage, { textContent, hidden: !reason })
  document.body.classList.toggle('old', Boolean(reason))
}
