"""Telling a structure file from a design by its name, for callers that must load quickly."""

FILE_SUFFIXES = (".nbt", ".schem", ".schematic", ".litematic")


def is_structure_file(typed: str) -> bool:
    return typed.strip().lower().endswith(FILE_SUFFIXES)
