"""A skill's result as short, valid JSON for a model to read."""

import json

_CHARACTERS = 600
_ENTRY_LIMITS = 40, 12, 4, 1
_TEXT_CHARACTERS = 300
_DEPTH = 5


def brief_json(value: object) -> str:
    """Empty fields are left out, and long lists say how many entries they have lost."""
    for limit in _ENTRY_LIMITS:
        text = json.dumps(
            _shortened(value, limit, _DEPTH), separators=(",", ":"), ensure_ascii=False
        )
        if len(text) <= _CHARACTERS:
            break
    return text


def _shortened(value: object, limit: int, depth: int) -> object:
    if isinstance(value, float):
        return round(value, 1)
    if isinstance(value, str) and len(value) > _TEXT_CHARACTERS:
        return f"{value[:_TEXT_CHARACTERS]}..."
    if not isinstance(value, list | dict):
        return value
    if not depth:
        return "..."
    # Every field of a result is kept, and so is every number of a position.
    room = max(limit, _ENTRY_LIMITS[0] if depth == _DEPTH and isinstance(value, dict) else 3)
    if isinstance(value, list):
        more = [f"{len(value) - room} more"] * (len(value) > room)
        return [*(_shortened(each, limit, depth - 1) for each in value[:room]), *more]
    fields = [(key[:60], each) for key, each in value.items() if each not in (None, [], {})]
    kept = {key: _shortened(each, limit, depth - 1) for key, each in fields[:room]}
    return kept | ({"...": f"{len(fields) - room} more"} if len(fields) > room else {})
