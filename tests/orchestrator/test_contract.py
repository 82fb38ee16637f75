"""The TypeScript compiler checks that each message has the same type on both sides of the wire.

A module in `orchestrator/wire/` names its mirror in its docstring: "`PATH.ts` mirrors them".
"""

import importlib
import json
import pkgutil
import re
import subprocess
import types
import typing
from pathlib import Path

from pydantic import BaseModel

import orchestrator.wire
from orchestrator.wire.framing import MAX_FRAME_BYTES
from orchestrator.wire.message import PROTOCOL, Message

ROOT = Path(__file__).parents[2]
PLAIN = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    bytes: "Uint8Array",
    type(None): "null",
    typing.Any: "unknown",
    object: "unknown",
}


def typescript(kind):
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Annotated:
        return typescript(parts[0])
    if origin is typing.Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (typing.Union, types.UnionType):
        return " | ".join(map(typescript, parts))
    if origin is list or (origin is tuple and parts[-1] is ...):
        return f"({typescript(parts[0])})[]"
    if origin is tuple:
        return f"[{', '.join(map(typescript, parts))}]"
    if origin is dict:
        return f"Record<string, {typescript(parts[1])}>"
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        fields = [f"{name}: {typescript(f.annotation)}" for name, f in kind.model_fields.items()]
        return f"{{ {'; '.join(fields)} }}" if fields else "Record<string, never>"
    return PLAIN[kind]


def checks():
    for found in pkgutil.iter_modules(orchestrator.wire.__path__):
        module = importlib.import_module(f"orchestrator.wire.{found.name}")
        if mirror := re.search(r"`(\S+\.ts)` mirrors", module.__doc__):
            for name, kind in vars(module).items():
                ours = isinstance(kind, type) and kind.__module__ == module.__name__
                if ours and name.isidentifier() and issubclass(kind, Message):
                    theirs = f"import({json.dumps(str(ROOT / mirror[1]))}).{name}"
                    yield f"const {found.name}_{name}: Same<{theirs}, {typescript(kind)}> = true"


def test_the_messages_are_the_same_in_both_languages(tmp_path):
    lines = ["type Same<A, B> = [A, B] extends [B, A] ? true : false", *checks()]
    (tmp_path / "contract.mts").write_text("\n".join(lines))
    settings = {"extends": str(ROOT / "tsconfig.json"), "include": ["contract.mts"]}
    settings["compilerOptions"] = {"noUnusedLocals": False, "types": []}
    (tmp_path / "tsconfig.json").write_text(json.dumps(settings))

    tsc = [ROOT / "node_modules/.bin/tsc", "-p", tmp_path, "--pretty", "false"]
    done = subprocess.run(tsc, capture_output=True, text=True)
    differing = [lines[int(line) - 1] for line in re.findall(r"contract\.mts\((\d+)", done.stdout)]
    assert len(lines) > 20
    assert not done.returncode, (differing, done.stdout)


def test_both_ends_agree_on_the_protocol_and_the_frame_limit():
    source = (ROOT / "bridge/wire.ts").read_text()

    assert f"PROTOCOL = {PROTOCOL}\n" in source
    assert f"MAX_FRAME_BYTES = {MAX_FRAME_BYTES // 2**20} * 1024 * 1024\n" in source
