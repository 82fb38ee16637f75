"""Trails on the map of each seed, as SVG."""

import base64
import io
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from html import escape
from pathlib import Path

import numpy as np
from PIL import Image

from biome.atlas import CELL_BLOCKS
from orchestrator.errors import UserError
from orchestrator.landscape import open_landscape
from orchestrator.report.arms import Arm, records_of
from orchestrator.report.charts import colour
from orchestrator.report.relief import shaded_map
from orchestrator.store.results import Result
from orchestrator.supervision.capacity import usable_cores

MOST_MAPS = 10
_MOST_BOTS = 5
_MOST_POINTS = 300
_MOST_CELLS = 3_000
_MOST_THREADS = 4
_PIXELS = 900

_Place = tuple[int | None, Path | None]
"""A seed, and the save that it was played on, if any."""


def trail_maps(arms: Sequence[Arm]) -> list[tuple[str, str]]:
    """Each drawing, with its caption."""
    chosen = _chosen(arms)
    with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as threads:
        return list(threads.map(partial(_map, arms), chosen.keys(), chosen.values()))


def _chosen(arms: Sequence[Arm]) -> dict[_Place, list[tuple[int, Result]]]:
    """A few bots of the first seeds, spread round the ring, each with the number of its arm."""
    chosen: dict[_Place, list[tuple[int, Result]]] = {}
    for source in {source: None for arm in arms for source in arm.sources}:
        experiment = source.manifest.experiment
        scored = {result.seed for result in source.results if result.termination != "failed"}
        for seed in experiment.seeds or (None,):
            if seed in scored and len(chosen) < MOST_MAPS:
                chosen.setdefault((seed, experiment.world), [])
    for arm, record in records_of(arms):
        experiment, brief = arm.sources[0].manifest.experiment, record.brief
        if (place := (brief.seed, experiment.world)) in chosen:
            bots = {experiment.bots * step // _MOST_BOTS for step in range(_MOST_BOTS)}
            if brief.episode in bots and (result := record.whole()).trail:
                chosen[place].append((arms.index(arm), result))
    return {place: episodes for place, episodes in chosen.items() if episodes}


def _map(
    arms: Sequence[Arm], place: _Place, episodes: Sequence[tuple[int, Result]]
) -> tuple[str, str]:
    seed, save = place
    points = np.concatenate([np.array(result.trail)[:, 1::2] for _, result in episodes])
    low, high = points.min(axis=0), points.max(axis=0)
    cells = int(max(*(high - low), 200) * 1.1) // CELL_BLOCKS
    cell_x, cell_z = (int(middle // CELL_BLOCKS) - cells // 2 for middle in (low + high) / 2)
    left, top, side = (CELL_BLOCKS * count for count in (cell_x, cell_z, cells))
    square = f'x="{left}" y="{top}" width="{side}" height="{side}"'
    caption = f"Seed {'unknown' if seed is None else seed}, {side:,} blocks across."
    ground = ""
    try:
        picture = _ground(seed, save, cell_x, cell_z, cells)
        ground = f'<image {square} opacity="0.6" href="{picture}"/>'
    except UserError as error:
        caption += f" No map: {error}."
    lines = "".join(_trail(result, arms[at].label, at, side / 200) for at, result in episodes)
    return (
        f'<svg role="img" viewBox="{left} {top} {side} {side}">'
        f'<rect {square} fill="#e8ebee"/>{ground}{lines}</svg>',
        caption,
    )


def _ground(seed: int | None, save: Path | None, cell_x: int, cell_z: int, cells: int) -> str:
    if seed is None:
        raise UserError("the server's seed was not given")
    if cells > _MOST_CELLS:
        raise UserError(f"one is drawn up to {_MOST_CELLS * CELL_BLOCKS:,} blocks across")
    picture = shaded_map(open_landscape(seed, save).atlas, cell_x, cell_z, cells)
    scaling = Image.Resampling.NEAREST if cells < _PIXELS else Image.Resampling.BOX
    picture = picture.resize((_PIXELS, _PIXELS), scaling)
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=85, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _trail(result: Result, label: str, index: int, radius: float) -> str:
    trail = [*result.trail[:: len(result.trail) // _MOST_POINTS or 1], result.trail[-1]]
    points = " ".join(f"{x:.0f},{z:.0f}" for _, x, _, z in trail)
    dots = "".join(
        f'<circle cx="{found.x:.0f}" cy="{found.z:.0f}" r="{radius:.1f}" fill="{colour(index)}">'
        f"<title>{escape(found.name)}</title></circle>"
        for found in result.biomes[1:]
    )
    return (
        f'<g stroke="white"><title>{escape(label)}, bot {result.episode}: '
        f"{result.unique_biomes} biomes</title>"
        f'<polyline points="{points}" stroke-width="3.2" opacity="0.85"/>'
        f'<polyline points="{points}" stroke-width="1.7" stroke="{colour(index)}"/>{dots}'
        f'<circle cx="{trail[0][1]:.0f}" cy="{trail[0][3]:.0f}" r="{1.8 * radius:.1f}" '
        'fill="none" stroke-width="2"/></g>'
    )
