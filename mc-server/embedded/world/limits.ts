/** The world ends this far from the origin along x and z. */
export const EDGE_BLOCKS = 30_000_000
