"""Threads for kernels that release the GIL (`numba.njit(nogil=True)`, BLAS, zlib)."""

import operator
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


def thread_count(threads: int | None = None) -> int:
    """Return `threads`, or the number of cores that this process may use."""
    if threads:
        return threads
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_threads(
    work: Callable[[Part], Result], parts: Iterable[Part], threads: int | None = None
) -> list[Result]:
    """Return `work(part)` for each part, in order."""
    workers = thread_count(threads)
    if workers == 1:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, parts))


def side_by_side(*calls: Callable[[], Any], threads: int | None = None) -> list[Any]:
    return map_threads(operator.call, calls, threads)
