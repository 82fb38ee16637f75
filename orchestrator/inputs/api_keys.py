"""Keys to language models, which come from the environment and stay in this process."""

import os
from collections.abc import Mapping

OWN_SERVER_KEY = "BIOMEFLEET_LLM_KEY"
_NAMES = (
    *(OWN_SERVER_KEY, "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "GROQ_API_KEY"),
    *("ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
)
_withdrawn: dict[str, str] = {}


def withdraw_keys() -> None:
    """Move the keys out of the environment, so that no child process can inherit one."""
    _withdrawn.update({name: os.environ.pop(name) for name in _NAMES if name in os.environ})


def without_keys(environment: Mapping[str, str] | None = None) -> dict[str, str]:
    """The given environment, or else this process's, with no keys in it."""
    given = os.environ if environment is None else environment
    return {name: value for name, value in given.items() if name not in _NAMES}


def read_key(name: str) -> str:
    return os.environ.get(name, _withdrawn.get(name, "")).strip()
