// Watching for monsters, fire and the end of the bot's breath during another action.
import type { Body } from '../body/body.ts'
import { FIRE, WATER } from '../game/blocks.ts'
import type { Guarded, State } from '../messages.ts'
import type { TrackedEntity } from './entities.ts'
import { entitiesNear, isAggressive, isArcher, isBurning, isHostile } from './entities.ts'
import { ActionError, type Routine } from './routine.ts'
import { seesEntity } from './sight.ts'

const WATCH_TICKS = 2
const THREAT_BLOCKS = { melee: 6, above: 3.5, archer: 16, witch: 11, close: 3 }
/** These leave a player alone until they are provoked. */
const NEUTRAL = /^(enderman|zombified_piglin|piglin)$/
const SPARE_AIR_TICKS = 30
const RISING_TICKS = 8
const MAX_DEPTH_BLOCKS = 24

/** Whether a mob is about to attack the bot, or could at any moment. */
export function isThreat(body: Body, mob: TrackedEntity): boolean {
  if (!isHostile(mob)) return false
  const { bot } = body
  const away = mob.position.distanceTo(bot.entity.position)
  const level = Math.abs(mob.position.y - bot.entity.position.y) <= THREAT_BLOCKS.above
  const near = away <= THREAT_BLOCKS.melee && level
  const shoots = isArcher(mob) && away <= THREAT_BLOCKS.archer && isAggressive(bot, mob)
  const aiming = shoots || (mob.name === 'witch' && away <= THREAT_BLOCKS.witch)
  const calm = NEUTRAL.test(`${mob.name}`) && !isAggressive(bot, mob)
  return (near || aiming) && !calm && seesEntity(body, mob)
}

export function hazardOf(body: Body): State['hazard'] {
  const { bot, player, grid, blocks } = body
  if (player.inLava || player.touching & FIRE) return 'flames'
  if (player.eyesInWater) {
    const [x, y, z] = [player.x, player.y + player.eyeHeight, player.z].map(Math.floor)
    let depth = 1
    while (depth < MAX_DEPTH_BLOCKS && blocks.flagsOf(grid.stateAt(x, y + depth, z)) & WATER)
      depth++
    if (body.air < SPARE_AIR_TICKS + RISING_TICKS * depth) return 'drowning'
  }
  return isBurning(bot.entity) && !player.inWater ? 'burning' : null
}

export function* guard(body: Body, action: Guarded, routine: Routine): Routine {
  const { ignored, tolerated, min_health } = action
  const inner = action.action
  const foes = inner.do === 'fight' ? [inner.entity, ...inner.others] : []
  if (inner.do === 'shoot_arrow') foes.push(inner.entity)
  const counts = ({ id, position }: TrackedEntity) =>
    !foes.includes(id) &&
    (!ignored.includes(id) || position.distanceTo(body.bot.entity.position) <= THREAT_BLOCKS.close)
  const threatened = () =>
    entitiesNear(body.bot, THREAT_BLOCKS.archer).some(
      (each) => counts(each) && isThreat(body, each),
    )
  try {
    for (let ticks = 0; ; ticks++) {
      const hazard = hazardOf(body)
      if (hazard && !tolerated.includes(hazard)) throw new ActionError('the bot is in danger')
      if (body.health < min_health) throw new ActionError('the bot is badly hurt')
      if (ticks % WATCH_TICKS === 0 && threatened()) throw new ActionError('a monster is near')
      const step = routine.next()
      if (step.done) return
      yield step.value
    }
  } finally {
    routine.return()
  }
}
