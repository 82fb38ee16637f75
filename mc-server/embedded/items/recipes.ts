// What the items in a crafting grid make.
import { registry } from '../terrain/registry.ts'
import type { Stack } from './stack.ts'

type Item = number | null | undefined

interface Listed {
  inShape?: Item[][]
  ingredients?: Item[]
  result: { id: number; count: number }
}

interface Recipe {
  /** The items that each place takes. */
  places: Set<Item>[]
  result: Stack
}

const SHAPELESS = 'shapeless'
let byOutline: Map<string, Recipe[]> | undefined

/** `items` runs along each row of a square grid in turn. */
export function craftingResult(items: Item[]): Stack | undefined {
  const present = items.filter(Boolean)
  if (present.length === 0) return undefined
  byOutline ??= indexRecipes()
  const width = Math.sqrt(items.length)
  const rows = Array.from({ length: width }, (_, y) => items.slice(y * width, (y + 1) * width))
  for (const { outline, filled } of [rows, rows.map((row) => row.toReversed())].map(shapeOf)) {
    const fits = ({ places }: Recipe) => places.every((place, i) => place.has(filled[i]))
    const recipe = byOutline.get(outline)?.find(fits)
    if (recipe) return recipe.result
  }
  return byOutline.get(SHAPELESS + present.length)?.find(({ places }) => {
    const left = new Set(places)
    return present.every((item) => [...left].some((place) => place.has(item) && left.delete(place)))
  })?.result
}

/** Which places are filled, wherever in the grid the shape lies, and with what. */
function shapeOf(rows: Item[][]): { outline: string; filled: Item[] } {
  const places = rows.flatMap((row, y) => row.flatMap((item, x) => (item ? [[x, y]] : [])))
  const [[x0, y0]] = places
  return {
    outline: places.map(([x, y]) => `${x - x0},${y - y0}`).join(' '),
    filled: rows.flat().filter(Boolean),
  }
}

/**
 * Where the game takes any planks, minecraft-data lists one recipe for each kind. Joining those
 * that differ only in their items lets kinds be mixed again.
 */
function indexRecipes(): Map<string, Recipe[]> {
  const index = new Map<string, Recipe[]>()
  const listed = Object.values(registry.recipes).flat() as Listed[]
  for (const { inShape, ingredients = [], result } of listed) {
    const { outline, filled } = inShape
      ? shapeOf(inShape)
      : { outline: SHAPELESS + ingredients.length, filled: ingredients }
    const recipes = index.get(outline) ?? []
    index.set(outline, recipes)
    let recipe = recipes.find(({ result: r }) => r.item === result.id && r.count === result.count)
    if (!recipe) {
      const places = filled.map(() => new Set<Item>())
      recipe = { places, result: { item: result.id, count: result.count } }
      recipes.push(recipe)
    }
    for (const [i, item] of filled.entries()) recipe.places[i].add(item)
  }
  return index
}
