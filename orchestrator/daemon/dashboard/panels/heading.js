// The run on show: its name, its conditions, its progress, and what can be done with it.
import { call } from '../api.js'
import { button, element, fill, span } from '../dom.js'
import { count } from '../format.js'

export function heading(root, session) {
  const cancel = async () => {
    if (confirm(`Cancel ${session.run.id}? Its finished episodes are kept.`)) {
      await call(`${session.runPath}/cancel`, { method: 'POST' })
    }
  }

  session.on(['runs'], () => {
    document.body.classList.toggle('no-run', !session.run)
    if (!session.run) fill(root, span('faint', session.noRun))
  })

  session.on(['run'], () => {
    const { run } = session
    const { seeds, realtime } = run.experiment
    const facts = [
      run.task,
      run.simulated ? 'simulated' : run.backend + (realtime ? ', real time' : ''),
      run.mover,
      ...run.rules
        .filter((rule) => rule !== 'budget_s' && run[rule] !== null)
        .map((rule) => `${rule} ${run[rule]}`),
      `${run.budget_s} s`,
      `${count(seeds.length || 1, 'seed')} × ${count(run.bots, run.team > 1 ? 'team' : 'bot')}`,
      ...(run.team > 1 ? [`${run.team} bots in a team`] : []),
    ]
    const report = {
      className: 'button',
      href: `api/${session.runPath}/report?format=html`,
      download: `${run.id}.html`,
    }
    document.title = `${run.id} · biomefleet`
    fill(
      root,
      element('h2', { title: run.folder }, run.id),
      span(`state ${run.state}`, run.state),
      span(`grow ${run.error ? 'error' : 'faint'}`, run.error ?? facts.join(' · ')),
      run.failed > 0 && span('error', `${run.failed} failed`),
      span('progress', `${run.finished.toLocaleString('en')} of ${count(run.episodes, 'episode')}`),
      element('a', report, 'Report'),
      run.cancellable && button('Cancel', cancel),
    )
  })
}
