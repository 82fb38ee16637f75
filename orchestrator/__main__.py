"""The `biomefleet` process: the command, and the settings that only a whole process may make."""

import gc
import os
import sys

from orchestrator import cli

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
"""At Python's 700, collections take a sixth of the time that imports and reports do."""


def main() -> int:
    # Episodes fill the cores already, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        return cli.main()
    finally:
        gc.freeze()  # Or the interpreter would collect all that numba holds, only to exit.


if __name__ == "__main__":
    sys.exit(main())
