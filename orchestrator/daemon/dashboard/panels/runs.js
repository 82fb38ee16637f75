// The list of runs, with their progress.
import { bar, element, empty, fill, span, title } from '../dom.js'
import { shortName } from '../format.js'

export function runs(root, session) {
  const list = element('nav', { className: 'scroll' })
  root.append(title('Runs'), list)

  const row = (run) =>
    element(
      'button',
      {
        className: `run ${run.state}`,
        title: run.error ?? run.id,
        ariaCurrent: String(run.id === session.run?.id),
        onclick: () => {
          location.hash = new URLSearchParams({ run: run.id })
        },
      },
      span('line', span('grow name', run.id), span(`state ${run.state}`, run.state)),
      run.policies &&
        span(
          'line faint',
          span(
            'grow',
            run.simulated && 'simulated ',
            `${run.task.split('/').at(-1)}: `,
            run.policies.map((policy) => shortName(policy, run.policies)).join(', '),
          ),
          `${run.finished}/${run.episodes}`,
        ),
      run.policies && run.state !== 'finished' && bar(run.finished / run.episodes),
    )

  session.on(['runs'], () => {
    const older = session.totalRuns - session.runs.length
    const more = { className: 'run faint', onclick: () => session.showMoreRuns() }
    fill(
      list,
      session.runs.map(row),
      older > 0 && element('button', more, `${older} older`),
      !session.totalRuns && empty('No runs yet. Add one with biomefleet submit.'),
    )
  })
}
