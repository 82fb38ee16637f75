"""What a seed's world looks like: climate, biomes, heights, blocks, sight lines and maps."""

from typing import TYPE_CHECKING

from biome.names import NAMES

if TYPE_CHECKING:
    from biome.world import World
else:

    def __getattr__(name: str) -> type:
        # Importing numba takes a second, and most processes need only the names.
        if name == "World":
            from biome.world import World

            return World
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["NAMES", "World"]
