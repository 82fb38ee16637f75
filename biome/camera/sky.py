"""The sky's colours, the sun and the daylight, by the time of day."""

import math
from typing import NamedTuple

from biome.kernels import inner

DAY_TICKS = 24_000

Triple = tuple[float, float, float]

_NIGHT_LIGHT = 0.25
_ZENITH = (4.0, 6.0, 18.0), (110.0, 160.0, 255.0)
_HORIZON = (12.0, 16.0, 34.0), (192.0, 216.0, 255.0)
_DUSK, _CLOUD = (245.0, 140.0, 80.0), (128.0, 134.0, 146.0)
_SUN, _MOON = (255.0, 250.0, 210.0), (210.0, 216.0, 230.0)
_DISC_COSINE = math.cos(math.radians(4))


class Sky(NamedTuple):
    zenith: Triple
    horizon: Triple
    toward_sun: Triple
    """All zero when clouds hide the sun and the moon."""
    light: float


def _mixed(start: Triple, end: Triple, share: float) -> Triple:
    red, green, blue = (a + share * (b - a) for a, b in zip(start, end, strict=True))
    return red, green, blue


def sky_at(time_of_day: float, raining: bool) -> Sky:
    """The sun rises in the east at tick 0, and stands overhead at 6,000."""
    angle = math.tau * time_of_day / DAY_TICKS
    elevation = math.sin(angle)
    day = min(max(0.7 + 2.5 * elevation, 0.0), 1.0)
    light = _NIGHT_LIGHT + (1 - _NIGHT_LIGHT) * day
    if raining:
        cloud = _mixed(_HORIZON[0], _CLOUD, day)
        return Sky(cloud, cloud, (0.0, 0.0, 0.0), 0.8 * light)
    horizon = _mixed(_mixed(*_HORIZON, day), _DUSK, max(0.7 - 3 * abs(elevation), 0.0))
    return Sky(_mixed(*_ZENITH, day), horizon, (math.cos(angle), elevation, 0.0), light)


@inner
def haze(sky: Sky, up: float) -> Triple:
    """The sky behind a unit direction whose y is `up`, without the sun and the moon."""
    share, low, high = min(max(2.0 * up, 0.0), 1.0), sky.horizon, sky.zenith
    return (
        low[0] + share * (high[0] - low[0]),
        low[1] + share * (high[1] - low[1]),
        low[2] + share * (high[2] - low[2]),
    )


@inner
def open_sky(sky: Sky, east: float, up: float) -> Triple:
    cosine = east * sky.toward_sun[0] + up * sky.toward_sun[1]
    if abs(cosine) > _DISC_COSINE and up > 0:
        return _SUN if cosine > 0 else _MOON
    return haze(sky, up)
