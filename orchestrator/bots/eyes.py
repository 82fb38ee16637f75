"""Pictures through a bot's eyes, whatever it is doing."""

import asyncio
import io
from typing import TYPE_CHECKING

from orchestrator.bots.connection import BotConnection
from orchestrator.wire.raw_control import Glance, Sensed

if TYPE_CHECKING:
    from orchestrator.bots.block_cache import BlockCache

_VIEW_CHUNKS = 3


class Eyes:
    def __init__(self, bot: BotConnection) -> None:
        self._bot, self._turn = bot, asyncio.Lock()
        self._blocks: BlockCache | None = None

    async def jpeg(self, width: int, height: int) -> bytes:
        # The bridge sends each block once, so a picture that is begun must be finished.
        return await asyncio.shield(self._take(width, height))

    async def _take(self, width: int, height: int) -> bytes:
        async with self._turn:
            seen = await self._bot.call(Glance(bot=self._bot.name, view_chunks=_VIEW_CHUNKS))

            def draw(sensed: Sensed) -> bytes:
                from PIL import Image

                from biome.camera import Camera
                from orchestrator.bots.block_cache import BlockCache

                self._blocks = self._blocks or BlockCache(_VIEW_CHUNKS)
                if seen.blocks:
                    self._blocks.note(seen.blocks)
                picture = Image.fromarray(self._blocks.see(Camera(width, height), sensed).rgb)
                picture.save(file := io.BytesIO(), "JPEG", quality=85)
                return file.getvalue()

            return await asyncio.to_thread(draw, seen.sensed)
