// The state of the runs page, kept up to date from the API. Panels read it, and listen for its
// topics: runs, health, run, seed, episodes, view, log and scores.
import { keepPlace, placeOf } from './address.js'
import { call, poll } from './api.js'
import { Episodes } from './episodes.js'
import { RunLog } from './run-log.js'

const POLL_MS = 1000
const LOG_MS = 200
const PAUSE_PER_MS = 10
const MORE_RUNS = 50
const MORE_EPISODES = 200
const UNDER_WAY = ['queued', 'running']
const COLOURS = '#4cc2ff #ffb547 #ff6b9d #ffffff #b794ff #4ee0b5 #ff7849 #e4f062'.split(' ')
const GOLDEN_ANGLE = 137.5

export class Session {
  runs = []
  totalRuns = 0
  health = null
  /** The run on show, with its `experiment`, or else why none is. */
  run = null
  noRun = 'Loading…'
  seed = null
  /** Whether the map moves on to the seed that is being played. */
  following = true
  episodes = new Episodes()
  /** Whether the seed has finished episodes that are not fetched yet. */
  hasMoreEpisodes = false
  /** The key of the chosen episode, and the tick to which ended episodes are replayed. */
  focus = null
  tick = null
  log = null
  /** The warnings and errors of the whole run, once they have been asked for. */
  problems = null
  /** With `finished`, the number of episodes that it is known to count. */
  report = null
  #listeners = []
  #changed = new Set()
  #runsWanted = MORE_RUNS
  #fetched = 0
  #scoreAfter = 0
  #asked = null
  #page = String(Math.random())

  /** The listener is called at most once a frame, and for most topics only with a run on show. */
  on(topics, listener) {
    this.#listeners.push({ topics, listener })
  }

  notify(...topics) {
    if (!this.#changed.size) requestAnimationFrame(() => this.#callListeners())
    for (const topic of topics) this.#changed.add(topic)
  }

  get runPath() {
    return `runs/${encodeURIComponent(this.run.id)}`
  }

  get shown() {
    return this.episodes.of(this.seed)
  }

  colourOf(policy) {
    const index = Math.max(0, this.run.policies.indexOf(policy))
    return COLOURS[index] ?? `hsl(${(index * GOLDEN_ANGLE) % 360} 70% ${55 + 12 * (index % 3)}%)`
  }

  start() {
    addEventListener('hashchange', () => this.#open(placeOf('run')))
    setInterval(() => this.run?.state === 'running' && this.#readLogs(), LOG_MS)
    return poll(() => this.#poll(), POLL_MS)
  }

  showMoreRuns() {
    this.#runsWanted += MORE_RUNS
    return this.#poll()
  }

  showProblems(wanted) {
    this.problems = wanted && this.run ? new RunLog(this.runPath, 'warning', 0) : null
    this.notify('log')
    return this.run && this.#readLogs()
  }

  showSeed(seed, focus = null) {
    Object.assign(this, { seed, focus, tick: null, hasMoreEpisodes: false })
    this.episodes.ended.clear()
    this.#fetched = 0
    this.notify('seed', 'episodes', 'view')
    return this.showMoreEpisodes()
  }

  async showMoreEpisodes() {
    const { episodes, seed } = this
    const page = { skip: this.#fetched, limit: MORE_EPISODES + 1 }
    const query = new URLSearchParams({ ...page, ...(seed === null ? {} : { seed }) })
    const answer = await call(`${this.runPath}/episodes?${query}`)
    if (seed !== this.seed || episodes !== this.episodes) return
    const results = answer.episodes.slice(0, MORE_EPISODES)
    for (const result of results) episodes.addResult(result)
    this.#fetched = page.skip + results.length
    this.hasMoreEpisodes = answer.episodes.length > results.length
    this.notify('episodes')
  }

  /** Fetch what the bots of an ended episode held and did, unless that is known or on its way. */
  async loadHistory(episode) {
    if (episode.history) return
    episode.history = []
    const { policy, seed, episode: bot } = episode
    const query = new URLSearchParams({ policy, bot, ...(seed === null ? {} : { seed }) })
    episode.history = (await call(`${this.runPath}/history?${query}`)).events
    this.notify('episodes')
  }

  async #poll() {
    // eval --watch stays up until each open page has the final scores.
    const { run, report } = this
    const final = run && !UNDER_WAY.includes(run.state) && report?.finished === run.finished
    const [listing, health] = await Promise.all([
      call(`runs?limit=${this.#runsWanted}`),
      call(`health?page=${this.#page}${final ? '' : '&behind'}`),
    ])
    Object.assign(this, { runs: listing.runs, totalRuns: listing.total, health })
    this.notify('runs', 'health')
    if (!run) return this.#open(placeOf('run'))
    const listed = this.runs.find(({ id }) => id === run.id && id === this.#asked)
    const status = listed?.created === run.created ? listed : await this.#statusOf(this.#asked)
    if (!status || run !== this.run) return
    if (status.created !== run.created) return this.#open(this.#asked)
    Object.assign(run, status)
    this.notify('run', 'scores')
    await this.#readLogs()
    if (!UNDER_WAY.includes(run.state) && this.episodes.live.size) {
      this.episodes.live.clear()
      this.notify('episodes')
    }
    const [first] = this.episodes.live.values()
    const idle = this.shown.every((episode) => episode.termination)
    if (this.following && first && idle) await this.showSeed(first.seed)
    this.#score()
  }

  /** A run that is unknown, deleted or unreadable takes the one on show away. */
  async #statusOf(id) {
    try {
      return await call(`runs/${encodeURIComponent(id)}`)
    } catch (error) {
      if (!error.status) throw error
      if (this.#asked === id) this.#close(error.message)
    }
  }

  #close(noRun) {
    Object.assign(this, { run: null, noRun })
    this.notify('runs')
  }

  async #open(named) {
    const id = named ?? this.runs.find((run) => run.state !== 'unreadable')?.id
    if (id === undefined) return this.#close('There is no run to show.')
    this.#asked = id
    const run = await this.#statusOf(id)
    if (!run || this.#asked !== id) return
    const seed = run.experiment.seeds.find((each) => each === placeOf('seed'))
    Object.assign(this, { run, episodes: new Episodes(run.score), report: null, following: !seed })
    this.log = new RunLog(this.runPath, 'debug', 'recent')
    this.#scoreAfter = 0
    this.notify('run', 'runs', 'scores')
    this.#score()
    // Results come last, since they replace what old events have told of their episodes.
    await this.showProblems(Boolean(this.problems))
    if (run === this.run)
      await this.showSeed(seed ?? run.experiment.seeds[0] ?? null, placeOf('episode'))
  }

  #readLogs() {
    const { episodes } = this
    const apply = (events) => {
      for (const event of events) episodes.apply(event, this.seed)
      this.notify('log', ...(events.some(({ seed }) => seed === this.seed) ? ['episodes'] : []))
    }
    return Promise.all([this.log.catchUp(apply), this.problems?.catchUp(() => this.notify('log'))])
  }

  /** A large run takes a while to report on, so there are pauses while it is under way. */
  async #score() {
    const { run } = this
    const { finished } = run
    const asked = performance.now()
    const pausing = UNDER_WAY.includes(run.state) ? asked < this.#scoreAfter : false
    if (pausing || this.#scoreAfter === Infinity || this.report?.finished === finished) return
    this.#scoreAfter = Infinity
    const report = await call(`${this.runPath}/report`).finally(() => {
      this.#scoreAfter = performance.now() + PAUSE_PER_MS * (performance.now() - asked)
    })
    if (run !== this.run) return
    this.report = { ...report, finished }
    this.notify('scores')
  }

  #callListeners() {
    const { run, following, seed, focus } = this
    const changed = [...this.#changed].filter((topic) => run || ['runs', 'health'].includes(topic))
    this.#changed = new Set()
    if (run && changed.includes('seed') && run.id === (placeOf('run') ?? run.id)) {
      keepPlace({ run: run.id, seed: following ? null : seed, episode: focus })
    }
    for (const { topics, listener } of this.#listeners) {
      if (topics.some((topic) => changed.includes(topic))) listener()
    }
  }
}
