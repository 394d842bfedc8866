"""How much is done on a device at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from nonet.device import torch_threads


def chunk_rows(device: torch.device) -> int:
    """Inner nodes to process at a time: what a CPU's cache holds, or what keeps a GPU busy."""
    return 1 << 17 if device.type == "cuda" else 1 << 12


def memory_bytes(device: torch.device) -> int:
    """The most that one model could have."""
    if device.type == "cuda":
        cached = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return torch.cuda.mem_get_info(device)[0] + cached
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def stack_bytes(device: torch.device) -> int:
    """The most that the models trained together should take."""
    return memory_bytes(device) // 3 if device.type == "cuda" else 1 << 28


@contextmanager
def steady_cpu() -> Iterator[None]:
    """Use one thread, so that results do not depend on the cores, and avoid two slow paths."""
    # Freeing one large block makes glibc keep smaller ones, which it would map anew at each step.
    np.empty(31 << 20, np.uint8)
    torch.set_flush_denormal(True)
    try:
        with torch_threads(1):
            yield
    finally:
        torch.set_flush_denormal(False)
