"""Seeded damage to good input. BIOMEFLEET_TEST_FUZZ multiplies the rounds."""

import json
import os
import re

ODD_VALUES = [
    *(None, True, 0, -1, 1.5, 10**400, 1e308, float("nan"), [], {}, [[]], [None], {"a": [1, 2]}),
    *("", " ", "\0", "\ud800", "a:\udce9", "[", "~x", "é" * 5_000, "9" * 5_000, ["a:b"] * 2),
]
_PIECES = [*(json.dumps(each).encode() for each in ODD_VALUES), b"[" * 5_000, b"\xff", b"\n", b"\0"]
_TOKEN = re.compile(rb'"[^"]*"|[\w.-]+|.', re.DOTALL)


def rounds(usual):
    return range(usual * int(os.environ.get("BIOMEFLEET_TEST_FUZZ", "1")))


def mutated(sample, rng):
    tokens = _TOKEN.findall(sample)
    words = [at for at, token in enumerate(tokens) if token[-1:].isalnum() or token[:1] == b'"']
    for _ in range(rng.choice((1, 1, 1, 3))):
        at = rng.choice(words) if rng.random() < 0.8 else rng.randrange(len(tokens))
        tokens[at] = rng.choice([rng.choice(_PIECES), rng.choice(_PIECES), rng.choice(tokens), b""])
    return b"".join(tokens)
