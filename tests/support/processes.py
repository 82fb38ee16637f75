"""Watching real processes."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

BIOMEFLEET = [sys.executable, "-m", "orchestrator"]


def biomefleet(*words, **options):
    command = [*BIOMEFLEET, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def still_running(processes, patience_s=10):
    """Those that have not ended in time. In a container, an orphan may stay a zombie for ever."""

    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + patience_s
    while (processes := list(filter(runs, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return processes
