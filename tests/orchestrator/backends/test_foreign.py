"""Telling a wrong seed from a border that falls a cell away."""

from types import SimpleNamespace

import numpy as np
import pytest

from biome import NAMES
from orchestrator.backends.foreign import WatchfulBody
from orchestrator.errors import UserError
from orchestrator.events import Events
from orchestrator.landscape import open_landscape
from orchestrator.wire.bridge import BotState


async def start_at(cell_x, biome):
    async def call(_):
        return BotState.model_construct()

    bot = SimpleNamespace(name="bot", listen=lambda *_: None, call=call)
    venue = SimpleNamespace(landscape=open_landscape(2000), server_lag_ticks=int, may_row=False)
    body = WatchfulBody(venue, bot, Events().log, rules_applied=True)
    body.track.trail, body.track.trail_biomes = [(0, 4 * cell_x, 64, 0)], [biome]
    await body.start(None, 20)


async def test_a_start_on_a_border_is_no_sign_of_a_wrong_seed():
    [row] = open_landscape(2000).atlas.surface(0, 0, 256, 1)
    border = int(np.flatnonzero(row != row[0])[0])

    await start_at(border, NAMES[row[0]])
    with pytest.raises(UserError, match="not those of seed 2000: there is mushroom_fields"):
        await start_at(border, "mushroom_fields")
