// The episodes of the seed on show, and the details of the chosen one.
import { button, element, empty, fill, span, swatch, title } from '../dom.js'
import { asOf, keyOf, teamOf } from '../episodes.js'
import { formatScore, gameTime, shortName, spaced } from '../format.js'
import { botCard, gainList } from './episode-details.js'

const MOST_OPEN = 4
const ENDINGS = {
  budget: 'done',
  finished: 'finished',
  returned: 'returned',
  died: 'died',
  policy_failed: 'policy failed',
  failed: 'failed',
}

export function bots(root, session) {
  const list = element('div', { className: 'scroll' })
  const unit = span('faint')
  const heading = span('', 'Bots on this seed')
  root.append(title(heading, unit), list)

  const choose = (key) => {
    session.focus = session.focus === key ? null : key
    session.following = false
    session.notify('view', 'seed')
  }

  const rows = (whole, open) => {
    const key = keyOf(whole)
    const now = asOf(whole, session.tick)
    const { policy, episode, trail, gains, score, termination, success, error } = now
    const step = !termination && now.history?.findLast(({ event }) => event === 'step')
    const late = success === false && termination === 'budget'
    const ending = (success && 'success') || (late && 'out of time') || ENDINGS[termination]
    const chosen = key === session.focus
    const row = element(
      'button',
      { className: 'bot line', ariaPressed: String(chosen), onclick: () => choose(key) },
      swatch(session.colourOf(policy)),
      element(
        'span',
        { className: 'name', title: policy },
        shortName(policy, session.run.policies),
      ),
      span('number', String(episode)),
      span('grow faint', spaced(now.order ?? step?.action ?? gains.at(-1)?.name ?? '')),
      span(
        `faint ${success ? 'succeeded' : (termination ?? '')}`,
        ending ?? gameTime(trail.at(-1)?.[0] ?? 0),
      ),
      element('strong', {}, termination === 'failed' ? '–' : formatScore(score)),
    )
    if (!chosen && !open) return [row]
    session.loadHistory(whole)
    const cards = teamOf(now).map((bot) => botCard(bot, session.run.team))
    return [row, error && empty(error), gainList(gains, session.run.score.milestones), ...cards]
  }

  session.on(['episodes', 'view'], () => {
    heading.textContent = `${session.run.team > 1 ? 'Teams' : 'Bots'} on this seed`
    unit.textContent = session.run.score.unit
    const place = ({ policy }) => session.run.policies.indexOf(policy)
    const { shown } = session
    shown.sort((a, b) => place(a) - place(b) || a.episode - b.episode)
    // Where there is a goal to reach, the map says little, so a few episodes are shown in full.
    const hasGoal = session.run.score.max_score !== null
    const open = !session.focus && shown.length <= MOST_OPEN && hasGoal
    fill(
      list,
      shown.length
        ? shown.flatMap((each) => rows(each, open))
        : empty('None has played on this seed yet.'),
      session.hasMoreEpisodes && button('Show more', () => session.showMoreEpisodes()),
    )
  })
}
