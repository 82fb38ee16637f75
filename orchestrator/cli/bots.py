"""`biomefleet bots`"""

import argparse
import json
import sys
from pathlib import Path
from urllib.parse import quote

from orchestrator.agent.tell_options import TellOptions, checked_name
from orchestrator.base.errors import UserError
from orchestrator.base.terminal import printable
from orchestrator.cli.flags import add_flags, given
from orchestrator.daemon.client import Client


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = "list", "spawn", "stop", "remove"
    parser.add_argument("verb", nargs="?", type=str.lower, choices=verbs, default="list")
    parser.add_argument("name", nargs="?", metavar="NAME")
    add_spawn_flags(parser)


def add_spawn_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beside", metavar="NAME", help="spawn in that kept bot's world")
    add_flags(parser, TellOptions, skip=("instances_per_seed",))
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")


def find_or_spawn(client: Client, name: str, args: argparse.Namespace) -> tuple[str, bool]:
    """Have the daemon spawn the bot unless it has it. Returns its path, and whether it is new."""
    path = _path(name)
    body = {"options": given(args, TellOptions), "beside": args.beside, "folder": str(Path.cwd())}
    if spawned := client.post(f"{path}/keep", json.dumps(body).encode())["spawned"]:
        print(printable(spawned), file=sys.stderr)
    return path, bool(spawned)


def run(args: argparse.Namespace) -> int:
    if (args.verb == "list") != (args.name is None):
        raise UserError("give a bot's name to spawn, stop or remove, and none to list")
    if args.verb != "spawn" and (args.beside or given(args, TellOptions)):
        raise UserError("the options of a world and a model go with: biomefleet bots spawn NAME")
    client = Client()
    if args.verb == "spawn":
        find_or_spawn(client, args.name, args)
    elif args.verb != "list":
        client.post(f"{_path(args.name)}/{args.verb}")
    listing = client.get("/api/bots")
    lines = [
        f"{bot['name']:17}{bot['state']:8}{bot['player']} on {bot['server']}, at "
        f"{bot['x']:.0f} {bot['y']:.0f} {bot['z']:.0f}  {bot['error'] or bot['order'] or ''}"
        for bot in listing["bots"]
    ]
    text = "\n".join(printable(line).rstrip() for line in lines) or "The daemon keeps no bots."
    print(json.dumps(listing) if args.json else text)
    return 0


def _path(name: str) -> str:
    return f"/api/bots/{quote(checked_name(name))}"
