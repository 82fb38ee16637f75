"""`biomefleet tell`"""

import argparse
import json
import sys
import time
from typing import TYPE_CHECKING, Any

from orchestrator.agent.tell_options import TellOptions, checked_words
from orchestrator.base.errors import UserError
from orchestrator.base.terminal import printable
from orchestrator.cli.bots import add_spawn_flags, find_or_spawn
from orchestrator.cli.event_loop import run_with_fleet
from orchestrator.cli.flags import given
from orchestrator.daemon.client import Client
from policies.skills.game_data import format_counts

if TYPE_CHECKING:
    from orchestrator.fleet import Fleet

_POLL_S = 0.1

OrderRecord = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORDS", help='such as "get me 4 logs"')
    parser.add_argument(
        "--bot", metavar="NAME", help="a bot that the daemon keeps; it is spawned if need be"
    )
    parser.add_argument("--no-wait", action="store_true", help="return once --bot has the order")
    add_spawn_flags(parser)


def run(args: argparse.Namespace) -> int:
    """The status is 1 if the order was not carried out."""
    words = checked_words(" ".join(args.words))
    if args.bot is not None:
        record = _tell_persistent(args, words)
    else:
        for option in ("beside", "no_wait", "players", "seats"):
            if vars(args).get(option):
                raise UserError(f"--{option.replace('_', '-')} needs --bot NAME")
        options = TellOptions.checked(given(args, TellOptions))
        options.endpoint()
        record = run_with_fleet(lambda fleet: _tell_once(fleet, options, words))
    if args.json:
        print(json.dumps(record))
    elif record["ok"]:
        if not record["verified"]:
            print("The model set no check, so this is its own word:", file=sys.stderr)
        print(printable(record["reply"] or "Done."))
        print(f"Inventory: {format_counts(record['inventory']) or 'empty'}")
    if record["error"]:
        print(printable(f"biomefleet: {record['reply']}"), file=sys.stderr)
    return int(record["ok"] is False)


class _NotePrinter:
    def __init__(self) -> None:
        self._last = 0

    def __call__(self, notes: dict[Any, str]) -> None:
        for number, text in notes.items():
            if int(number) > self._last:
                self._last = int(number)
                print(printable(text), file=sys.stderr)


def _tell_persistent(args: argparse.Namespace, words: str) -> OrderRecord:
    client, print_notes = Client(), _NotePrinter()
    bot, spawned = find_or_spawn(client, args.bot, args)
    path = f"{bot}/orders"
    record: OrderRecord = client.post(path, json.dumps({"words": words}).encode())
    while record["ok"] is None and not args.no_wait:
        time.sleep(_POLL_S)
        record = client.get(f"{path}/{record['id']}")
        print_notes(record["notes"])
    return record | {"spawned": spawned}


async def _tell_once(fleet: "Fleet", options: TellOptions, words: str) -> OrderRecord:
    import asyncio

    from orchestrator.bots.crew import game_data_for
    from orchestrator.bots.joining import backend_for
    from orchestrator.tasks.llm_host.deps import open_agent_deps
    from policies.llm.agent import LlmAgent
    from policies.llm.order import Order

    order, print_notes = Order(words=words), _NotePrinter()

    async def follow() -> None:
        while True:
            await asyncio.sleep(_POLL_S)
            print_notes(order.notes)

    backend_for(fleet, options).warm(1)  # The children start while the client loads.
    async with (
        open_agent_deps(fleet, options) as deps,
        options.open(fleet, await game_data_for(fleet)) as crew,
    ):
        agent = LlmAgent(crew.bots, deps)
        following = asyncio.create_task(follow())
        try:
            await agent.carry_out(order)
        finally:
            following.cancel()
            print_notes(order.notes)
    return order.model_dump(mode="json")
