// The user's place on a page, kept in the address so that a reload or a link returns to it.

export const placeOf = (name) => new URLSearchParams(location.hash.slice(1)).get(name)

/** A null value is left out. It adds no entry to the browser's history. */
export function keepPlace(place) {
  const hash = `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value !== null))}`
  if (hash !== location.hash) history.replaceState(null, '', hash)
}
