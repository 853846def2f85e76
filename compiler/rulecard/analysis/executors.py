"""Where a simulation's batches run: in processes on this machine, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from rulecard.analysis.simulation import SimulationError, Workers

CONNECT_TIMEOUT = 10
"""Seconds to wait for a scheduler, and then for its first worker."""


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, 61) if os.name == "nt" else usable  # the most that Windows can wait on


@contextmanager
def processes(count: int) -> Iterator[Workers | None]:
    """A pool of worker processes. None if one is enough, which is then this process."""
    if count == 1:
        yield None
        return
    # Forking is not safe beside the progress bar's thread.
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            yield Workers(pool, count)
        except BrokenExecutor:
            raise SimulationError("A worker process was stopped from outside. Try fewer --workers.") from None


def _start_worker() -> None:
    """Ctrl-C is the parent's to handle, and no worker outlives it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_TIMEOUT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SimulationError(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_TIMEOUT)
        except TimeoutError:
            raise SimulationError(f"The Dask scheduler at {address} has no workers.") from None
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))  # type: ignore[no-untyped-call]
        except SimulationError:
            raise
        except Exception as error:  # Dask passes on whatever went wrong on a worker, or on the way to it
            raise SimulationError(
                f"The Dask cluster at {address} failed: {type(error).__name__}: {error}\n"
                "Its scheduler and workers need the same Python and Rulecard as this machine."
            ) from None
