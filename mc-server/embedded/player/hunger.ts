// The food bar: what spends it, what fills it, and the healing that it pays for.
import { type Cell, nameOf, type Stack, stackOf } from '../items/stack.ts'
import { registry } from '../terrain/registry.ts'
import type { Player } from './player.ts'

const FULL_FOOD = 20
const HEALING_FOOD = 18
const HEALING_EXHAUSTION = 6
const EXHAUSTION_PER_POINT = 4
const MAX_EXHAUSTION = 40
const MEAL_TICKS = 32
const MEAL_FINISHED = 9
const ALWAYS_EDIBLE = /golden_apple$|^(chorus_fruit|suspicious_stew|honey_bottle)$/
/** Starving stops at this health. */
const STARVED_HEALTH = { peaceful: 10, easy: 10, normal: 1, hard: 0 }

export class Hunger {
  food = FULL_FOOD
  saturation = 5
  readonly #player: Player
  #exhaustion = 0
  #waitedTicks = 0
  #meal: { hand: number; cell: Cell; item: number; ticksLeft: number } | undefined

  constructor(player: Player) {
    this.#player = player
  }

  exert(exhaustion: number): void {
    if (!this.#player.mortal) return
    this.#exhaustion = Math.min(this.#exhaustion + exhaustion, MAX_EXHAUSTION)
  }

  feed(food: number, saturation: number): void {
    this.food = Math.min(FULL_FOOD, this.food + food)
    this.saturation = Math.min(this.food, this.saturation + saturation)
  }

  /** Start on what a hand holds, if it is food and there is room for it. */
  startMeal(hand: number): void {
    const cell = this.#player.inventory.hand(hand)
    const name = nameOf(cell.stack)
    const hungry = this.food < FULL_FOOD || !this.#player.mortal || ALWAYS_EDIBLE.test(name)
    if (!cell.stack || !registry.foodsByName[name] || !hungry) return
    const ticksLeft = name === 'dried_kelp' ? MEAL_TICKS / 2 : MEAL_TICKS
    this.#meal ??= { hand, cell, item: cell.stack.item, ticksLeft }
  }

  stopMeal(): void {
    this.#meal = undefined
  }

  tick(): void {
    const { vitals, world } = this.#player
    const peaceful = world.difficulty === 'peaceful'
    const regenerates = world.rules.naturalRegeneration
    if (this.#meal) this.#chew(this.#meal)
    if (this.#exhaustion > EXHAUSTION_PER_POINT) {
      this.#exhaustion -= EXHAUSTION_PER_POINT
      if (this.saturation > 0) this.saturation = Math.max(0, this.saturation - 1)
      else if (!peaceful) this.food = Math.max(0, this.food - 1)
    }
    if (peaceful && regenerates) {
      if (vitals.ticks % 20 === 0) vitals.heal(1)
      if (vitals.ticks % 10 === 0) this.feed(1, 0)
    }
    const heals = regenerates && vitals.wounded && this.food >= HEALING_FOOD
    const sated = heals && this.food === FULL_FOOD && this.saturation > 0
    this.#waitedTicks = heals || this.food === 0 ? this.#waitedTicks + 1 : 0
    if (this.#waitedTicks < (sated ? 10 : 80)) return
    this.#waitedTicks = 0
    if (heals) {
      const spent = sated ? Math.min(this.saturation, HEALING_EXHAUSTION) : HEALING_EXHAUSTION
      vitals.heal(spent / HEALING_EXHAUSTION)
      this.exert(spent)
    } else if (vitals.health > STARVED_HEALTH[world.difficulty]) vitals.hurt('starve', 1)
  }

  #chew(meal: { hand: number; cell: Cell; item: number; ticksLeft: number }): void {
    const { inventory, avatar, mortal } = this.#player
    const { cell, hand, item } = meal
    if (inventory.hand(hand) !== cell || cell.stack?.item !== item) this.stopMeal()
    if (!this.#meal || --meal.ticksLeft > 0) return
    this.stopMeal()
    const name = nameOf(cell.stack)
    const { foodPoints, saturation } = registry.foodsByName[name]
    this.feed(foodPoints, saturation)
    avatar.appearance.announce('entity_status', { entityStatus: MEAL_FINISHED })
    if (!mortal) return
    cell.take(1)
    inventory.give(vesselOf(name))
  }
}

function vesselOf(food: string): Stack | undefined {
  if (food === 'honey_bottle') return stackOf('glass_bottle')
  return /_(stew|soup)$/.test(food) ? stackOf('bowl') : undefined
}
