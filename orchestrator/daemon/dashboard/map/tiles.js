// The map's pictures, fetched as they come into view, from the middle outwards.
import { request } from '../api.js'

const RETRY_MS = 3000
const TILE_BLOCKS = 1024
/** A browser has six connections to a host, and the page needs some for other things. */
const AT_ONCE = 2

export class Tiles {
  #images = new Map()
  #loading = 0
  #onLoad
  #path

  constructor(path, onLoad) {
    this.#path = path
    this.#onLoad = onLoad
  }

  draw(context, camera) {
    const tileOf = (blocks) => Math.floor(blocks / TILE_BLOCKS)
    const [west, north] = camera.toWorld(0, 0).map(tileOf)
    const [east, south] = camera.toWorld(camera.width, camera.height).map(tileOf)
    const missing = []
    context.imageSmoothingEnabled = camera.scale < 0.5
    for (let z = north; z <= south; z++) {
      for (let x = west; x <= east; x++) {
        const image = this.#images.get(`${x}/${z}`)
        if (image === undefined) missing.push([x, z])
        if (!image) continue
        // Whole pixels, or seams would show.
        const [left, top] = camera.toCanvas(x * TILE_BLOCKS, z * TILE_BLOCKS).map(Math.floor)
        const side = Math.ceil(TILE_BLOCKS * camera.scale)
        context.drawImage(image, left, top, side, side)
      }
    }
    context.fillStyle = '#0d111759'
    context.fillRect(0, 0, camera.width, camera.height)
    const away = ([x, z]) => Math.hypot(x - (west + east) / 2, z - (north + south) / 2)
    missing.sort((a, b) => away(a) - away(b))
    for (const [x, z] of missing.slice(0, AT_ONCE - this.#loading)) this.#load(`${x}/${z}`)
  }

  async #load(name) {
    this.#images.set(name, null)
    this.#loading++
    try {
      const response = await request(`${this.#path}/${name}.png`)
      this.#images.set(name, await createImageBitmap(await response.blob()))
    } catch (error) {
      setTimeout(() => this.#images.delete(name) && this.#onLoad(), RETRY_MS)
      throw error
    } finally {
      this.#loading--
      this.#onLoad()
    }
  }
}
