// Queries about blocks, entities and the bot's own state. They take no tick.

import type { Body } from '../body/body.ts'
import { blockClass } from '../body/chunk-tracker.ts'
import { FACES } from '../body/hands.ts'
import { AIR, WATER } from '../game/blocks.ts'
import type { Cell } from '../game/grid.ts'
import { isNight, Light, skyDimming, type Weather } from '../game/light.ts'
import type * as wire from '../messages.ts'
import { nearestBlocks, nearestOfEach, propertyPairs } from './block-search.ts'
import { inflow, lavaBelow } from './digging-risks.ts'
import { animalState, droppedItem, entitiesNear, isHostile } from './entities.ts'
import { hazardOf, isThreat } from './guard.ts'
import { eyesIn, eyesOf, middleOf, sees, seesEntity } from './sight.ts'
import { Buildings } from './walker/built.ts'

const ARMOUR_SLOTS = [5, 9]

export class Queries {
  timesInBed = 0
  readonly #body: Body
  readonly #light: Light
  readonly #kills: Record<string, number>

  constructor(body: Body, kills: Record<string, number> = {}) {
    this.#kills = kills
    this.#body = body
    this.#light = new Light(body.grid, body.bot.registry, blockClass(body.bot.registry))
  }

  state(): wire.State {
    const body = this.#body
    const { bot, player } = body
    const { x, y, z } = player
    const inventory: Record<string, number> = {}
    for (const { name, count } of bot.inventory.items()) {
      inventory[name] = (inventory[name] ?? 0) + count
    }
    return {
      x,
      y,
      z,
      yaw: gameYaw(body.controls.yaw),
      tick: body.time,
      health: body.health,
      food: bot.food,
      on_ground: player.onGround,
      in_water: player.inWater,
      hazard: hazardOf(body),
      biome: body.biome ?? null,
      light: this.#light.level(Math.floor(x), Math.floor(y + 0.5), Math.floor(z)),
      held: bot.heldItem?.name ?? null,
      worn: bot.inventory.slots.slice(...ARMOUR_SLOTS).flatMap((item) => item?.name ?? []),
      kills: { ...this.#kills },
      inventory,
      free_slots: bot.inventory.emptySlotCount(),
      time_of_day: bot.time.timeOfDay ?? 0,
      night: isNight(skyDimming(bot.time.timeOfDay ?? 0, weatherOf(bot))),
      days_pass: !!bot.time.doDaylightCycle,
      times_in_bed: this.timesInBed,
    }
  }

  readBlocks({ cells }: wire.ReadBlocks): wire.BlockNames {
    return { names: cells.map((cell) => nameAt(this.#body, cell) ?? null) }
  }

  readBox({
    low: [left, bottom, back],
    size: [width, height, depth],
    states,
  }: wire.ReadBox): wire.BoxRead {
    const { bot, grid } = this.#body
    const cells = new Uint16Array(width * height * depth)
    const numbers = new Map<number, number>()
    let at = 0
    for (let y = bottom; y < bottom + height; y++) {
      for (let z = back; z < back + depth; z++) {
        for (let x = left; x < left + width; x++) {
          const state = grid.stateAt(x, y, z)
          if (!numbers.has(state)) numbers.set(state, numbers.size)
          cells[at++] = numbers.get(state) as number
        }
      }
    }
    const names = [...numbers.keys()].map((state) => {
      const name = bot.registry.blocksByStateId[state]?.name ?? null
      return name && states ? `${name}[${propertyPairs(bot, state)}]` : name
    })
    return { box: { names, cells: new Uint8Array(cells.buffer) } }
  }

  findBlocks({ names, radius, limit }: wire.FindBlocks): wire.FoundBlocks {
    const cells = nearestBlocks(this.#body, names, radius, limit)
    const buildings = new Buildings(this.#body)
    return { found: cells.map((cell) => this.#describe(cell, buildings)) }
  }

  findEachBlock({ names, radius }: wire.FindEachBlock): wire.NearestCells {
    return { cells: nearestOfEach(this.#body, names, radius) }
  }

  listEntities({ radius }: wire.ListEntities): wire.EntityList {
    const { bot } = this.#body
    const entities = entitiesNear(bot, radius).map((entity) => ({
      x: entity.position.x,
      y: entity.position.y,
      z: entity.position.z,
      yaw: gameYaw(entity.yaw),
      id: entity.id,
      name: entity.name as string,
      hostile: isHostile(entity),
      threat: isThreat(this.#body, entity),
      in_sight: seesEntity(this.#body, entity),
      player: entity.username ?? null,
      item: droppedItem(bot, entity),
      ...animalState(bot, entity),
    }))
    return { entities }
  }

  #describe(cell: Cell, buildings: Buildings): wire.FoundBlock {
    const body = this.#body
    const [x, y, z] = cell
    const exposed = FACES.some(
      ([dx, dy, dz]) => body.blocks.flagsOf(body.grid.stateAt(x + dx, y + dy, z + dz)) & AIR,
    )
    const { player } = body
    // A path ends in a cell from whose middle the block is seen, and the bot is only near that.
    const feet = [player.x, player.y + 0.5, player.z].map(Math.floor) as Cell
    const at_hand =
      body.hands.reaches(x, y, z) &&
      [eyesOf(body), eyesIn(feet)].some((eyes) => sees(body, eyes, middleOf(cell)))
    const liquids = inflow(body, x, y, z)
    return {
      cell,
      name: nameAt(body, cell) as string,
      exposed,
      at_hand,
      safe: liquids === 0,
      wet: liquids === WATER,
      built: buildings.isBuiltIn(x, y, z),
      lava_below: at_hand ? lavaBelow(body, cell) : [],
    }
  }
}

export function nameAt({ bot, grid }: Body, cell: Cell): string | undefined {
  return bot.registry.blocksByStateId[grid.stateAt(...cell)]?.name
}

function weatherOf({ isRaining, thunderState }: Body['bot']): Weather {
  return thunderState > 0.9 ? 'thunder' : isRaining ? 'rain' : 'clear'
}

function gameYaw(radians: number): number {
  return (((180 - (radians * 180) / Math.PI) % 360) + 360) % 360
}
