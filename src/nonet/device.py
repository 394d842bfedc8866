"""Where torch computes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import torch

from nonet.errors import InputError


def choose_device(name: str | None = None) -> torch.device:
    """Return the named device, or else CUDA if there is one, or else the CPU."""
    if name:
        return torch.device(name)
    # torch also sees cards that are too old for its build, so one has to be tried.
    with suppress(RuntimeError):
        if torch.cuda.is_available() and torch.ones(1, device="cuda").item():
            return torch.device("cuda")
    granted = os.environ.get("SLURM_JOB_GPUS") or os.environ.get("SLURM_STEP_GPUS")
    if granted and os.environ.get("CUDA_VISIBLE_DEVICES") != "":
        raise InputError(
            f"SLURM gave this job a GPU, but torch {torch.__version__} cannot use it. Install a "
            "build of torch for this card and its driver (pytorch.org/get-started), or run on "
            "CPUs with profiles/slurm-cpu."
        )
    return torch.device("cpu")


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """The setting belongs to the whole process, so a caller gets its own back."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def explained_out_of_memory() -> Iterator[None]:
    """Work is sized to the GPU, but the data, or another program's, may still fill it."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError(
            "The GPU has too little free memory for this work. Use a larger one, or the CPU, by "
            'setting CUDA_VISIBLE_DEVICES="".'
        ) from error
