"""An outside server's console, over RCON."""

import asyncio
import re
import struct
from dataclasses import dataclass, field
from pathlib import Path

import aiomcrcon

from orchestrator.backends.foreign import RenamingConsole
from orchestrator.errors import LostError, UserError
from orchestrator.inputs.address import Address
from orchestrator.inputs.user_files import read_text
from orchestrator.supervision.console import Console, check_commands, check_feedback

_MAX_PASSWORD_BYTES = 1_000
CONNECT_TIMEOUT_S = 10.0
_ANSWER_TIMEOUT_S = 120
_COLOUR = re.compile("§.")


@dataclass
class RconConsole:
    address: Address
    password: str = field(repr=False)
    _turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def run(self, *commands: str) -> None:
        await self.ask(*commands)

    async def ask(self, *commands: str) -> list[str]:
        """The server's answers.

        A connection for each call, so a late or long answer cannot be taken for the next one.
        And one call at a time, since the game collects all its RCON answers in one buffer."""
        check_commands(commands)
        feedback: list[str] = []
        async with self._turn:
            client = aiomcrcon.Client(*self.address, self.password)
            try:
                try:
                    await client.connect(CONNECT_TIMEOUT_S)
                    for command in commands:
                        answer, _ = await client.send_cmd(command, _ANSWER_TIMEOUT_S)
                        feedback += _COLOUR.sub("", answer).splitlines()
                        check_feedback(feedback)
                finally:
                    await client.close()
            except aiomcrcon.IncorrectPasswordError:
                raise UserError(
                    f"RCON at {self.address} refused the password; "
                    "--rcon-password-file must hold the rcon.password of server.properties"
                ) from None
            except (aiomcrcon.RCONConnectionError, OSError, ValueError, struct.error) as error:
                raise LostError(
                    f"RCON does not answer at {self.address}; "
                    "check --rcon-port, and enable-rcon in server.properties"
                ) from error
        return feedback


async def tried(rcon: RconConsole) -> Console:
    """The console, shown to work, and taking the game rules by their names in 1.20.1."""
    try:
        await rcon.run()
    except LostError as error:
        raise UserError(str(error)) from error
    try:
        # Asked, because behind a proxy or a version plugin the server's list tells another version.
        await rcon.run("gamerule doMobSpawning")
    except LostError:
        return RenamingConsole(rcon)
    return rcon


def read_password(file: Path) -> str:
    """A file, since a flag would show in `ps` and run.json, and a variable would reach children."""
    lines = [line.strip() for line in read_text(file, _MAX_PASSWORD_BYTES).split("\n")]
    match [line for line in lines if line]:
        case [password]:
            return password.removeprefix("rcon.password=")
    raise UserError(f"{file} must hold the RCON password on one line, and nothing else")
