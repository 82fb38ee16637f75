// A connection's life before play: the handshake, the server list's ping, and an offline log-in.
import { registry, VERSION } from '../terrain/registry.ts'
import type { Connection, Listener } from './connection.ts'
import type { Packet } from './packets.ts'

const STATUS_REQUESTED = 1

export interface Door {
  /** Let the player in, or close the connection with the reason. */
  admit(name: string, connection: Connection): void
  headcount(): { online: number; max: number }
}

export class Login implements Listener {
  readonly #connection: Connection
  readonly #door: Door
  #named = false

  constructor(connection: Connection, door: Door) {
    this.#connection = connection
    this.#door = door
  }

  receive({ name, params }: Packet): void {
    const connection = this.#connection
    const protocol = registry.version.version
    if (name === 'set_protocol') {
      connection.phase = params.nextState === STATUS_REQUESTED ? 'status' : 'login'
      if (connection.phase === 'login' && params.protocolVersion !== protocol) {
        connection.close(`Incompatible client! Please use ${VERSION}`)
      }
    } else if (name === 'ping_start') {
      const status = {
        version: { name: VERSION, protocol },
        players: this.#door.headcount(),
        description: { text: 'biomefleet' },
      }
      connection.send('server_info', { response: JSON.stringify(status) })
    } else if (name === 'ping') {
      connection.send('ping', params)
    } else if (name === 'login_start' && !this.#named) {
      this.#named = true
      this.#door.admit(params.username, connection)
    } else {
      connection.close('Unexpected packet')
    }
    connection.flush()
  }

  closed(): void {}
}
