"""Malmo's list of game clients. Bots need none, so a pool is accepted and never contacted."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ClientInfo:
    ip_address: str = "127.0.0.1"
    control_port: int = 10_000
    command_port: int = 0


@dataclass
class ClientPool:
    clients: list[ClientInfo] = field(default_factory=list)

    def add(self, client: ClientInfo) -> None:
        self.clients.append(client)
