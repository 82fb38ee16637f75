"""How this package's numba functions are compiled."""

from numba import njit

kernel = njit(nogil=True, cache=True, error_model="numpy")
"""For a function that Python calls."""

inner = njit(nogil=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)
"""For one that only kernels call. It is cached as part of them."""
