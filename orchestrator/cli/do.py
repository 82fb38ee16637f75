"""`biomefleet do`"""

import argparse
import json
from pathlib import Path
from typing import Any

from orchestrator.base.terminal import printable
from orchestrator.bots.do_options import DoOptions
from orchestrator.cli.event_loop import run_with_fleet
from orchestrator.cli.flags import add_flags, given
from policies.settings import TICKS_PER_S
from policies.skills.game_data import format_counts


def configure(parser: argparse.ArgumentParser) -> None:
    example = '{"tasks": [{"action": "craft", "parameters": {"item": "torch"}}]}'
    parser.add_argument("file", type=Path, metavar="PLAN.json", help=f"such as {example}")
    add_flags(parser, DoOptions, skip=("instances_per_seed",))
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(args: argparse.Namespace) -> int:
    """The status is 1 if a step of the plan failed."""
    options = DoOptions.checked(given(args, DoOptions))
    from orchestrator.cli.plan_execution import carry_out, read_document

    document = read_document(args.file)
    outcome = run_with_fleet(lambda fleet: carry_out(fleet, options, document, args.file))
    print(json.dumps(outcome) if args.json else _describe(outcome))
    return int(not outcome["ok"])


def _describe(outcome: dict[str, Any]) -> str:
    lines = []
    for step in outcome["tasks"]:
        status = "ok" if step["ok"] else "FAILED" if step["results"] else "skipped"
        what = " ".join(map(str, (step["action"], *step["parameters"].values())))
        what = f"{step['bot']}: {what}" if "bot" in step else what
        how = step["reason"] or f"{step['ticks'] / TICKS_PER_S:.1f} s"
        lines.append(f"{status:8}{what}: {how}")
    lines.append(f"Inventory: {format_counts(outcome['inventory']) or 'empty'}")
    if outcome["store"]:
        lines.append(f"In store: {format_counts(outcome['store'])}")
    return "\n".join(map(printable, lines))
