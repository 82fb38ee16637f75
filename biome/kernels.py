"""How this package's numba functions are compiled.

numba compiles a cached kernel again only when the text of its own file changes. After editing a
constant or an inner function that another file's kernel uses, delete the `*.nbi` files.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., object])

# Wrappers for callers that a function never has would only lengthen the compilation.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": True}


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls."""
    return cast(_Function, njit(cache=True, **_OPTIONS)(function))


def inner(function: _Function) -> _Function:
    """Compile one that only kernels call. It is cached as part of them."""
    return cast(_Function, njit(**_INNER_OPTIONS)(function))
