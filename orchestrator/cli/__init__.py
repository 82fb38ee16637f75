"""The `biomefleet` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import errno
import importlib
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from orchestrator.base.errors import LostError, UserError, first_of
from orchestrator.inputs.api_keys import withdraw_keys

COMMANDS = {
    "eval": "play policies on a task, and print the scores",
    "tasks": "list the tasks, and the policies that can play each",
    "resume": "finish a run that was interrupted",
    "report": "print or export the scores of one or more runs",
    "video": "render a recorded episode through a bot's eyes, as an MP4",
    "train": "learn weights for qlearn or scout",
    "preload": "print the file that puts a mineflayer program on the virtual clock",
    "serve": "run the daemon, with its queue, HTTP API and dashboard",
    "submit": "hand an evaluation to the daemon",
    "status": "show the daemon's runs",
    "tail": "print a run's events, and follow them",
    "cancel": "stop one of the daemon's runs",
    "server": "run a Minecraft server by itself, for any bot or client on this machine",
    "do": "have bots carry out a list of tasks: gather, craft, mine, attack, build",
    "tell": "give a bot an order in plain words, through a language model",
    "bots": "list, spawn, stop and remove the bots that the daemon keeps",
    "mcp": "offer a bot's skills, state and camera to an MCP client, over stdio",
    "score": "score a language model on 28 orders, by what the world then shows",
    "mission": "play a Malmo or Vereya mission, or check that it can be played",
    "map": "draw a seed's biomes as a PNG, or save them as an .npz",
    "doctor": "check this machine, and that a backend's server and the bots agree",
}

_REMEDIES = {
    errno.ENOSPC: "free some space on that disk, or write to another",
    errno.EDQUOT: "free some space on that disk, or write to another",
    errno.EFBIG: "raise the limit (ulimit -f), or write to another disk",
    errno.EROFS: "name another place",
    errno.EACCES: "change its permissions, or name another place",
    errno.EMFILE: "raise the limit (ulimit -n), or run fewer bots at once",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"biomefleet: {message}; see {self.prog} --help\n")


def main(argv: Sequence[str] | None = None) -> int:
    withdraw_keys()
    words = _join_negative_lists(sys.argv[1:] if argv is None else argv)
    parser = Parser(
        prog="biomefleet",
        description="Run fleets of Minecraft bots, and score their policies on tasks.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        # Only the chosen command is imported, so that none pays for another's libraries.
        if words[:1] == [name]:
            module = importlib.import_module(f"{__name__}.{name}")
            module.configure(command)
            args, unknown = command.parse_known_args(words[1:])
            if unknown:
                command.error(_unknown_word(unknown[0], command))
            return run_command(lambda: module.run(args))  # noqa: B023
    if parser.parse_args(words).version:
        from importlib.metadata import version

        print(version("biomefleet"))
    else:
        parser.print_help()
    return 0


def run_command(command: Callable[[], int]) -> int:
    """The command's exit status, with each failure that a user can mend told in one line."""
    try:
        try:
            status = command()
        except ExceptionGroup as group:
            if isinstance(cause := first_of(group), UserError | LostError | OSError):
                raise cause from None
            raise
        sys.stdout.flush()
        return status
    except (UserError, LostError) as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        _discard_output()
        return 128 + signal.SIGPIPE
    except OSError as error:
        return _fail(_explain(error))


def _fail(message: str) -> int:
    print(f"biomefleet: {' '.join(message.split())}", file=sys.stderr)
    return 1


def _explain(error: OSError) -> str:
    """The file, the cause and the fix, as far as they are known."""
    place = error.filename
    try:
        sys.stdout.flush()
    except OSError:
        place = place or "standard output"
        _discard_output()
    cause = f"{place}: {error.strerror}" if place else error.strerror or str(error)
    remedy = _REMEDIES.get(error.errno or 0)
    return f"{cause}; {remedy}" if remedy else cause


def _discard_output() -> None:
    """Or Python would try to write it again on exit, and print a second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _unknown_word(word: str, command: argparse.ArgumentParser) -> str:
    import difflib

    flags = re.findall(r"--[\w-]+", command.format_usage())
    close = difflib.get_close_matches(word.partition("=")[0].replace("_", "-"), flags, n=1)
    if not word.startswith("-"):
        return f"unexpected argument {word!r} (a list takes commas and no spaces)"
    return f"unknown option {word}" + (f" (did you mean {close[0]}?)" if close else "")


def _join_negative_lists(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--seeds -1,2` for an option, so write `--seeds=-1,2`."""
    words: list[str] = []
    for word in argv:
        if re.match(r"-\d+[^\d]", word) and words and re.fullmatch(r"--[\w-]+", words[-1]):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words
