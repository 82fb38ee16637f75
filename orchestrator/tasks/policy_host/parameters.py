"""The parameters of a policy's class: its annotated class attributes that have a default."""

import dataclasses
import inspect
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn, TypeVar

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from orchestrator.base.errors import PolicyError
from orchestrator.tasks.policy_host.spec_syntax import read_word, written

T = TypeVar("T")
_CONFIG = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)
_CONSTANT = re.compile(r"(?:\w+\.)?(?:ClassVar|Final)\b")
_MAX_DEFAULT_LETTERS = 20_000
_SECRET_LETTERS = 16
"""A value of the environment that is as long as this may be a key."""
_SECRET_NAME = re.compile(r"(?:key|token|secret|password)$", re.IGNORECASE)
_NOT_A_COLLECTION = ("list_type", "tuple_type", "set_type", "sequence_str", "is_instance_of")
"""How the types of pydantic's errors end when one value is given for a collection."""


class Declared(NamedTuple):
    annotation: Any
    default: object


class Parameters(NamedTuple):
    changed: dict[str, Any]
    """The values that differ from the defaults, each of its declared type."""
    in_force: dict[str, Any]
    """Every value, as JSON. Checking these again gives the same `Parameters`."""

    def applied_to(self, kind: type[T]) -> type[T]:
        """A class whose instances have these values before their own `__init__` runs."""
        if not self.changed:
            return kind
        # The `__init__` that a dataclass is given would put the defaults back.
        taken = inspect.signature(kind).parameters if dataclasses.is_dataclass(kind) else {}
        keywords = {name: value for name, value in self.changed.items() if name in taken}

        def init(instance: T, *arguments: object) -> None:
            for name, value in self.changed.items():
                object.__setattr__(instance, name, value)
            kind.__init__(instance, *arguments, **keywords)

        members = self.changed | {"__init__": init, "__module__": kind.__module__}
        return type(kind.__name__, (kind,), members)


def parameters_of(kind: type, given: Mapping[str, Any]) -> Parameters:
    """Check what was given for a class. Raises PolicyError with the cause and the known ones."""
    return check_parameters(_declared_by(kind), given)


def check_parameters(declared: Mapping[str, Declared], given: Mapping[str, Any]) -> Parameters:
    defaults = dict(_recordable_defaults(declared))
    known = ", ".join(written({it: defaults[it]})[:60] if it in defaults else it for it in declared)
    known = f"its parameters are {known}" if declared else "it has none"
    changed, in_force = {}, dict(defaults)
    for name, value in given.items():
        if name not in declared:
            raise PolicyError(f"unknown parameter {name[:60]!r}; {known}")
        if _SECRET_NAME.search(name) and isinstance(value, str) and len(value) >= _SECRET_LETTERS:
            raise PolicyError(
                f"{name} would be recorded with the run; read it from the environment"
            )
        if name in defaults and json.dumps(value) == json.dumps(defaults[name]):
            continue
        try:
            changed[name] = _converted(declared[name].annotation, value)
        except ValueError as error:
            raise PolicyError(f"{written({name: value})[:80]}: {error}; {known}") from error
        in_force[name] = value
        with suppress(ValueError):
            in_force[name] = _as_json(changed[name])
    return Parameters(changed, in_force)


def _converted(annotation: Any, value: object) -> object:
    try:
        adapter: TypeAdapter[Any] = TypeAdapter(tuple[annotation], config=_CONFIG)
        adapter.rebuild()
    except (PydanticUserError, NameError, TypeError) as error:
        raise ValueError(
            "no typed value can have its type; declare a number, text or a list"
        ) from error
    try:
        return _validated(adapter, value)
    except ValidationError as error:
        problems = error.errors()
    # A word was read before its type was known: `none` and `1` may be meant as text.
    if value is None or type(value) in (int, float):
        with suppress(ValidationError):
            return _validated(adapter, str(value).lower())
    wants_list = any(problem["type"].endswith(_NOT_A_COLLECTION) for problem in problems)
    if wants_list and not isinstance(value, list):
        words = value.split("+") if isinstance(value, str) else None
        items = [read_word(word.strip()) for word in words] if words else [value]
        try:
            return _validated(adapter, items)
        except ValidationError as error:
            problems = error.errors()
    message = problems[0]["msg"].removeprefix("Value error, ")
    raise ValueError(message[:1].lower() + message[1:])


def _validated(adapter: TypeAdapter[Any], value: object) -> object:
    [converted] = adapter.validate_python([value])
    if isinstance(value, bool) and not isinstance(converted, bool):
        raise ValueError("it takes a number")
    return converted


def _recordable_defaults(declared: Mapping[str, Declared]) -> Iterable[tuple[str, Any]]:
    """Leaves out a table of data, a secret, and a whole path, which is wrong after a move."""
    private = ['"/', *(it for it in os.environ.values() if len(it) >= _SECRET_LETTERS)]
    for name, (_, default) in declared.items():
        if isinstance(default, str) and _SECRET_NAME.search(name):
            continue
        with suppress(ValueError):
            text = json.dumps(value := _as_json(default), ensure_ascii=False)
            if len(text) <= _MAX_DEFAULT_LETTERS and not any(it in text for it in private):
                yield name, value


def _as_json(value: object) -> Any:
    """Raises ValueError for a value that JSON cannot hold."""
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if hasattr(value, "__next__"):  # Writing it out would use it up.
        raise ValueError("it is an iterator")
    plain = to_jsonable_python(value, fallback=_refuse)
    json.dumps(plain, allow_nan=False, ensure_ascii=False).encode()
    return plain


def _refuse(value: object) -> NoReturn:
    raise ValueError(f"JSON cannot hold a {type(value).__name__}")


def _declared_by(kind: type) -> dict[str, Declared]:
    declared, constants = {}, set()
    for base in reversed(kind.__mro__):
        for name, annotation in inspect.get_annotations(base).items():
            if _CONSTANT.match(str(annotation)) or name.startswith("_"):
                constants.add(name)
            elif hasattr(kind, name) and not inspect.isdatadescriptor(getattr(kind, name)):
                default = getattr(kind, name)
                declared[name] = Declared(_evaluated(annotation, base, default), default)
    return {name: each for name, each in declared.items() if name not in constants}


def _evaluated(annotation: object, owner: type, default: object) -> object:
    """Under `from __future__ import annotations` each annotation is text."""
    if not isinstance(annotation, str):
        return annotation
    # A policy's file is not in `sys.modules`, but its functions know its names.
    names = dict(getattr(sys.modules.get(owner.__module__), "__dict__", {}))
    for member in vars(owner).values():
        names |= getattr(member, "__globals__", {})
    try:
        return eval(annotation, names, dict(vars(owner)))
    except (NameError, AttributeError, SyntaxError, TypeError):
        return Any if default is None else type(default)
