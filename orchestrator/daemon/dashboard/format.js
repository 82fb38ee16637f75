// Numbers and names as people read them.

export const TICKS_PER_S = 20

export const spaced = (name) => String(name).replaceAll('_', ' ')

export const count = (number, noun) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`

export const formatScore = (score) => (Number.isFinite(score) ? +score.toPrecision(6) : '–')

/** Only none is 0%, and only all is 100%. */
export function percent(share) {
  const whole = Math.round(100 * share)
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, whole)) : whole}%`
}

export function formatValue(value) {
  if (typeof value === 'number') return +value.toFixed(1)
  return typeof value === 'object' ? JSON.stringify(value) : value
}

export const formatParameters = (parameters) =>
  Object.entries(parameters ?? {})
    .map(([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(', ')

/** The shortest end of a policy's name that tells it from the others, such as a file's class. */
export function shortName(policy, policies) {
  const short = (name) => name.replace(/^[^(=]*[:/]/, '')
  const alike = policies.filter((other) => short(other) === short(policy))
  return alike.length > 1 ? policy : short(policy)
}

export function gameTime(ticks) {
  const seconds = Math.floor(ticks / TICKS_PER_S)
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}
