// What each packet from a player does. A new thing for players to do is a new row here.
import type { Dig, Move, Packet } from '../net/packets.ts'
import { respawn } from './joining.ts'
import { useOnBlock } from './placing.ts'
import type { Player } from './player.ts'

type Inputs = {
  [Kind in Packet as Kind['name']]?: (player: Player, params: Kind['params']) => void
}

/** By the `status` of a dig packet. */
const HAND_ACTIONS: Record<number, (player: Player, dig: Dig) => void> = {
  0: ({ digging }, { location }) => digging.start(location),
  1: ({ digging }) => digging.abort(),
  2: ({ digging }, { location }) => digging.finish(location),
  3: ({ inventory }) => inventory.takeFromHand(0, Number.POSITIVE_INFINITY),
  4: ({ inventory }) => inventory.takeFromHand(0, 1),
  6: ({ inventory }) => inventory.swapHands(),
}

const move = ({ movement }: Player, params: Move) => movement.move(params)

function acknowledge({ connection }: Player, sequenceId: number): void {
  connection.send('acknowledge_player_digging', { sequenceId })
}

/** Inputs that other players can notice, or that depend on what others did. */
const SHARED: Inputs = {
  block_dig(player, dig) {
    HAND_ACTIONS[dig.status]?.(player, dig)
    acknowledge(player, dig.sequence)
  },
  block_place(player, click) {
    useOnBlock(player, click)
    acknowledge(player, click.sequence)
  },
}

const INPUTS: Inputs = {
  ...SHARED,
  position: move,
  position_look: move,
  look: move,
  flying: move,
  teleport_confirm: ({ movement }, { teleportId }) => movement.confirm(teleportId),
  entity_action({ body }, { actionId }) {
    if (actionId === 'start_sprinting' || actionId === 'stop_sprinting')
      body.sprinting = actionId === 'start_sprinting'
    if (actionId === 'start_sneaking' || actionId === 'stop_sneaking')
      body.sneaking = actionId === 'start_sneaking'
  },
  client_command(player, { actionId }) {
    if (actionId === 'perform_respawn') respawn(player)
  },
  held_item_slot: ({ inventory }, { slotId }) => inventory.select(slotId),
  window_click: ({ inventory }, click) => inventory.click(click),
  close_window: ({ inventory }) => inventory.closeWindow(),
}

/** Whether the packet gives the same result in any order among other players' packets. */
export function isPrivate({ name }: Packet): boolean {
  return !(name in SHARED)
}

export function applyInput(player: Player, { name, params }: Packet): void {
  player.countPacket()
  if (!player.connection.open) return
  try {
    INPUTS[name]?.(player, params as never)
  } catch (error) {
    player.connection.fail(error as Error)
  }
}
