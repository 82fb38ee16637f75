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
from orchestrator.base.errors import UserError
from orchestrator.processes.capacity import usable_cores
from orchestrator.report.charts import colour
from orchestrator.report.result_groups import ResultGroup, group_finder
from orchestrator.report.run_data import MOST_MAPS, RunData
from orchestrator.report.shaded_map import atlas_of, shaded_map
from orchestrator.runs.store.reader import StoredResult
from orchestrator.tasks.result import Result

_MOST_POINTS = 300
_MOST_CELLS = 3_000
_MOST_THREADS = 4
_PIXELS = 900

_Place = tuple[int | None, Path | None, str | None]
"""A seed, and the save or the outside server that it was played on, if any."""


def trail_maps(runs: Sequence[RunData], groups: Sequence[ResultGroup]) -> list[tuple[str, str]]:
    """Each drawing, with its caption."""
    chosen = _chosen(runs, groups)
    with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as threads:
        return list(threads.map(partial(_map, groups), chosen.keys(), chosen.values()))


def _chosen(
    runs: Sequence[RunData], groups: Sequence[ResultGroup]
) -> dict[_Place, list[tuple[int, Result]]]:
    """A few bots of the first seeds, evenly spread, each with the index of its group."""
    chosen: dict[_Place, list[tuple[int, Result]]] = {}
    group_of = group_finder(groups)
    for run in runs:
        for _, records in sorted(run.to_draw.items()):
            place = records[0].brief.seed, run.experiment.world, run.experiment.server
            if place in chosen or len(chosen) < MOST_MAPS:
                for result in map(StoredResult.whole, records):
                    if result.positions:
                        chosen.setdefault(place, []).append((group_of(run, result), result))
    return chosen


def _map(
    groups: Sequence[ResultGroup], place: _Place, episodes: Sequence[tuple[int, Result]]
) -> tuple[str, str]:
    seed, save, server = place
    points = np.concatenate([np.array(result.positions)[:, 1::2] for _, result in episodes])
    low, high = points.min(axis=0), points.max(axis=0)
    flat = groups[0].runs[0].task.flat
    cells = int(max(*(high - low), 40 if flat else 200) * 1.1) // CELL_BLOCKS + 2
    cell_x, cell_z = (int(middle // CELL_BLOCKS) - cells // 2 for middle in (low + high) / 2)
    left, top, side = (CELL_BLOCKS * count for count in (cell_x, cell_z, cells))
    square = f'x="{left}" y="{top}" width="{side}" height="{side}"'
    where = f", on {save or server}" if save or server else ""
    where += ", on flat ground" * flat
    caption = f"Seed {'unknown' if seed is None else seed}{where}, {side:,} blocks across."
    background = ""
    try:
        if not groups[0].runs[0].task.has_map:
            raise UserError("the episodes were in different worlds")
        picture = _background(seed, save, flat, cell_x, cell_z, cells)
        background = f'<image {square} opacity="0.6" href="{picture}"/>'
    except UserError as error:
        caption += f" No map: {error}."
    lines = "".join(_trail(result, groups[at], at, side / 200) for at, result in episodes)
    return (
        f'<svg role="img" viewBox="{left} {top} {side} {side}">'
        f'<rect {square} fill="#e8ebee"/>{background}{lines}</svg>',
        caption,
    )


def _background(
    seed: int | None, save: Path | None, flat: bool, cell_x: int, cell_z: int, cells: int
) -> str:
    if cells > _MOST_CELLS:
        raise UserError(f"one is drawn up to {_MOST_CELLS * CELL_BLOCKS:,} blocks across")
    picture = shaded_map(atlas_of(seed, save, flat), cell_x, cell_z, cells)
    scaling = Image.Resampling.NEAREST if cells < _PIXELS else Image.Resampling.BOX
    picture = picture.resize((_PIXELS, _PIXELS), scaling)
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=85, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _trail(result: Result, group: ResultGroup, index: int, radius: float) -> str:
    label, task = group.label, group.runs[0].task
    trail = [*result.positions[:: len(result.positions) // _MOST_POINTS or 1], result.positions[-1]]
    points = " ".join(f"{x:.1f},{z:.1f}" for _, x, _, z in trail)
    dots = "".join(
        f'<circle cx="{found.x:.1f}" cy="{found.z:.1f}" r="{radius:.2f}" fill="{colour(index)}">'
        f"<title>{escape(found.name)}</title></circle>"
        for found in result.gains
    )
    ending = ", when the policy failed" if result.termination == "policy_failed" else ""
    return (
        f'<g stroke="white"><title>{escape(label)}, bot {result.episode}: '
        f"{escape(task.score_text(result.score or 0))}{ending}</title>"
        f'<polyline points="{points}" stroke-width="3.2" opacity="0.85"/>'
        f'<polyline points="{points}" stroke-width="1.7" stroke="{colour(index)}"/>{dots}'
        f'<circle cx="{trail[0][1]:.1f}" cy="{trail[0][3]:.1f}" r="{1.8 * radius:.2f}" '
        'fill="none" stroke-width="2"/></g>'
    )
