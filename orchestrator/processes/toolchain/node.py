"""Node, the npm packages, and a copy of our TypeScript beside them."""

import asyncio
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from orchestrator.base.errors import UserError
from orchestrator.base.events import Logger
from orchestrator.base.folders import cache_folder
from orchestrator.inputs.api_keys import without_keys
from orchestrator.processes.child import spawn
from orchestrator.processes.toolchain.conda import conda_package, install_once
from orchestrator.processes.toolchain.pruning import use_and_prune
from orchestrator.processes.toolchain.sources import (
    Files,
    npm_digest,
    npm_manifests,
    scripts,
    scripts_digest,
)

OLDEST_NODE = (22, 18)
"""The first release that runs TypeScript with no flag; the 23 line caught up in 23.6."""
INSTALLED_NODE = "24"


@dataclass(frozen=True)
class Node:
    binary: Path
    version: str
    sources: Path

    def command(self, script: str, *arguments: str) -> list[str | Path]:
        return [self.binary, self.sources / script, *arguments]

    @property
    def minecraft_data(self) -> Path:
        """The `data` folder of the minecraft-data package."""
        return self.sources.parent / "node_modules/minecraft-data/minecraft-data/data"

    @property
    def environment(self) -> dict[str, str]:
        """With a warm compile cache Node need not even load its TypeScript parser."""
        return os.environ | {"NODE_COMPILE_CACHE": str(self.sources / "compiled")}


async def provide_node(log: Logger) -> Node:
    binary, version = await find_node(log)
    packages = cache_folder() / "node" / npm_digest()
    sources = packages / scripts_digest()

    async def install_packages() -> None:
        log.info("installing", what="mineflayer and the other npm packages")
        _write(npm_manifests(), packages)
        await npm(binary, packages, "ci", "--omit=dev")
        await drop_bedrock_data(packages)

    async def copy_sources() -> None:
        _write(scripts(), sources)

    for copy, install in ((packages, install_packages), (sources, copy_sources)):
        await asyncio.to_thread(use_and_prune, await install_once(copy, install))
    return Node(binary, version, sources)


async def find_node(log: Logger) -> tuple[Path, str]:
    """A Node that runs TypeScript and has npm, and its version."""
    if (found := shutil.which("node")) and shutil.which("npm"):
        version = await _version(Path(found))
        number = tuple(map(int, re.findall(r"\d+", version)))
        if number >= OLDEST_NODE and not (23,) <= number < (23, 6):
            return Path(found), version
    binary = await conda_package("nodejs", INSTALLED_NODE, log) / "bin" / "node"
    return binary, await _version(binary)


async def npm(node: Path, folder: Path, *arguments: str) -> None:
    env = os.environ | {"PATH": f"{node.parent}{os.pathsep}{os.environ.get('PATH', '')}"}
    command = ["npm", *arguments, "--ignore-scripts", "--no-audit", "--no-fund"]
    env.setdefault("npm_config_cache", str(cache_folder() / "node" / "downloads"))
    lines: list[str] = []
    async with spawn("npm", command, cwd=folder, env=env) as child:
        child.readers.append(lines.append)
        await asyncio.shield(child.lost)
    if child.exit_code:
        errors = [line.removeprefix("npm error ") for line in lines if "npm error" in line]
        cause = "; ".join(errors[:3]) or child.lost.result()
        raise UserError(
            f"could not install the npm packages ({cause}); check the network and npm's settings"
        )


async def _version(node: Path) -> str:
    process = await asyncio.create_subprocess_exec(
        node, "-v", stdout=asyncio.subprocess.PIPE, env=without_keys()
    )
    return (await process.communicate())[0].decode().strip().removeprefix("v")


async def drop_bedrock_data(packages: Path) -> None:
    """Delete minecraft-data's Bedrock files: three quarters of the install, and never read."""
    bedrock = packages / "node_modules/minecraft-data/minecraft-data/data/bedrock"
    for version in await asyncio.to_thread(list, bedrock.glob("[0-9]*")):
        await asyncio.to_thread(shutil.rmtree, version)


def _write(files: Files, folder: Path) -> None:
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
