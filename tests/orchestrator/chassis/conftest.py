import pytest


@pytest.fixture(scope="module", autouse=True)
def _no_lan_world():
    """The developer's own settings must not send a test to the developer's game."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("MC_HOST", "MC_PORT", "BOT_USERNAME"):
            patch.delenv(name, raising=False)
        yield
