from pathlib import Path

import pytest

from policies.skills.lore import load_lore

DATA = Path(__file__).parents[3] / "node_modules/minecraft-data/minecraft-data/data"


@pytest.fixture(scope="session")
def lore(request):
    return load_lore(DATA, getattr(request, "param", "1.20.1"))
