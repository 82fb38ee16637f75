// Each policy's mean and success rate, with their 95% intervals, and its milestones.
import { bar, element, empty, fill, span, swatch, title } from '../dom.js'
import {
  count,
  formatParameters,
  formatScore,
  gameTime,
  percent,
  shortName,
  spaced,
  TICKS_PER_S,
} from '../format.js'

function meter(value, bounds, most, colour) {
  const node = bar(value / most, colour)
  if (bounds) {
    const [low, high] = bounds.map((bound) => 100 * Math.min(1, bound / most))
    node.append(element('b', { style: { left: `${low}%`, right: `${100 - high}%` } }))
  }
  return node
}

const successRate = ({ rate, ci95 }, colour) =>
  element(
    'div',
    { className: 'success' },
    span(
      'line',
      span('grow faint', 'success'),
      span('faint', ci95?.map(percent).join(' to ')),
      element('strong', {}, percent(rate)),
    ),
    meter(rate, ci95, 1, colour),
  )

const milestone = ({ name, share, median_s }) =>
  span(
    'milestone line faint',
    span('grow', spaced(name)),
    median_s !== null && `median ${gameTime(median_s * TICKS_PER_S)}`,
    span('share', percent(share)),
  )

export function scores(root, session) {
  const list = element('div', { className: 'scroll' })
  const name = span('')
  root.append(title(name, span('faint', 'mean, 95% interval')), list)

  const row = (score, most) => {
    const colour = session.colourOf(score.policy)
    const best = session.run.score.higher_is_better ? score.max : score.min
    const facts = [
      `n ${score.n}`,
      best !== null && `best ${formatScore(best)}`,
      score.died > 0 && `${score.died} died`,
      score.deaths > score.died && count(score.deaths, 'bot death'),
      score.policy_failed > 0 && `${score.policy_failed} cut short by the policy`,
      score.failed > 0 && `${score.failed} failed`,
    ]
    return element(
      'div',
      { className: 'score', title: score.ci95?.map((end) => end.toFixed(2)).join(' to ') ?? '' },
      span(
        'line',
        swatch(colour),
        element(
          'span',
          { className: 'grow name', title: `${score.label} ${formatParameters(score.parameters)}` },
          shortName(
            score.label,
            session.report.policies.map(({ label }) => label),
          ),
        ),
        span('faint', facts.filter(Boolean).join(' · ')),
        element(
          'strong',
          {},
          score.mean?.toFixed(session.run.score.max_score === 1 ? 2 : 1) ?? '–',
        ),
      ),
      meter(score.mean ?? 0, score.ci95, most, colour),
      score.success && successRate(score.success, colour),
      score.mean_tokens !== null &&
        span(
          'line faint',
          span('grow', 'tokens an episode'),
          Math.round(score.mean_tokens).toLocaleString('en'),
        ),
      score.milestones.map(milestone),
    )
  }

  session.on(['scores'], () => {
    const { unit, higher_is_better, max_score } = session.run.score
    const what = unit.startsWith('of ') ? `share ${unit}` : unit
    name.textContent = `${what[0].toUpperCase()}${what.slice(1)} by policy`
    const policies = session.report?.policies ?? []
    const most = max_score || 1.15 * Math.max(1, ...policies.map((score) => score.max))
    const rows = policies.map((score) => row(score, most))
    if (rows.length && !higher_is_better) rows.push(empty('Lower is better.'))
    const flags = session.report?.runs[0].flags
    if (rows.length && flags) rows.push(empty(`Options: ${flags}`))
    const { finished } = session.run
    const behind = rows.length > 0 && session.report.finished !== finished
    list.classList.toggle('behind', behind && session.run.state !== 'running')
    const counted =
      behind && empty(`From ${session.report.finished} of ${finished} results; counting…`)
    fill(
      list,
      counted,
      rows.length ? rows : empty(session.report ? 'No results yet.' : 'Counting…'),
    )
  })
}
