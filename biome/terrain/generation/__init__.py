"""The stages that turn a seed's biomes and heights into blocks, one numba kernel each."""
