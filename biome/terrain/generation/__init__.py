"""The stages that turn a seed's biomes and heights into blocks.

Each stage is one numba kernel in a file of its own, because numba renews a cached kernel only when
the kernel's own file changes. For the same reason tables travel as arguments.
"""
