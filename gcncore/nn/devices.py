"""Where training runs, and what is said when it does not fit there."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch

from gcncore.common.messages import InputError

_CARD_IS_FULL = re.compile(r"(CUDA|HIP)( driver)? error: out of memory|_STATUS_\w*ALLOC(ATION)?_FAILED")
"""Outside its own allocator, torch passes on the words of CUDA, cuBLAS or cuDNN in a RuntimeError."""


def choose_device(name: str | torch.device = "auto") -> torch.device:
    """The device called `cpu`, `cuda` or `cuda:N`. `auto` is CUDA if a card works, else the CPU.

    >>> choose_device("cpu")
    device(type='cpu')
    """
    return device_and_notes(name)[0]


def device_and_notes(name: str | torch.device) -> tuple[torch.device, tuple[str, ...]]:
    """The device, and why `auto` passed over a card, if it did. That is also logged, once."""
    text, cpu = str(name).strip().casefold(), torch.device("cpu")
    if text == "cpu" or (text == "auto" and not torch.cuda.is_available()):
        return cpu, ()
    if text.partition(":")[0] == "mps":
        raise InputError("Apple's GPU (MPS) is not supported. Use the device 'cpu' or 'auto'.")
    if not (match := re.fullmatch(r"auto|cuda(?::(\d+))?", text)):
        raise InputError(
            f"There is no device called {str(name)!r}. Choose 'auto', 'cpu', 'cuda' or 'cuda:N'."
        )
    if not torch.cuda.is_available():
        cause = "no NVIDIA GPU was found" if torch.version.cuda else "this build of PyTorch has no CUDA"
        raise InputError(f"Training cannot use the GPU: {cause}. Use the device 'cpu' or 'auto'.")
    if match[1] and int(match[1]) >= (count := torch.cuda.device_count()):
        raise InputError(f"There is no GPU {match[1]}. Choose from 'cuda:0' to 'cuda:{count - 1}', or 'cpu'.")
    try:
        return _tried(torch.device("cuda", int(match[1]) if match[1] else torch.cuda.current_device())), ()
    except (RuntimeError, AssertionError, torch.cuda.DeferredCudaCallError) as error:
        words = str(error).partition("\n")[0].rstrip(". ")
        cause = f"PyTorch {torch.__version__} cannot compute on it ({words})"
        if text != "auto":
            raise InputError(
                f"Training cannot use the GPU: {cause}. Use the device 'cpu' or 'auto'."
            ) from error
        return cpu, (_logged(f"Training uses the CPU and not the GPU: {cause}."),)


def _tried(card: torch.device) -> torch.device:
    """`torch.cuda.is_available` only counts cards. A build with no kernels for one fails at its first use."""
    torch.ones(1, device=card).item()
    return card


@cache
def _logged(note: str) -> str:
    logging.getLogger("gcncore").warning(note)
    return note


def describe(device: torch.device) -> str:
    """ "CPU", or "CUDA" and the card's name."""
    return f"CUDA ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "CPU"


def epochs_between_reads(device: torch.device, numbers_kept: int = 1) -> int:
    """Reading a score makes the host wait for a GPU, so there it reads many epochs' scores at once.

    Until then any of them may be the best, so each keeps some numbers: a gigabyte at most in all.
    """
    return 1 if device.type == "cpu" else max(1, min(25, 2**28 // numbers_kept))


@contextmanager
def memory_explained() -> Iterator[None]:
    """Turn running out of memory into an InputError."""
    smaller = "a smaller depth, hidden width or graph"
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, MemoryError) or "DefaultCPUAllocator" in str(error):
            raise InputError(f"The computer ran out of memory. Use {smaller}.") from error
        if isinstance(error, torch.OutOfMemoryError) or _CARD_IS_FULL.search(str(error)):
            raise InputError(f"The GPU ran out of memory. Use the device 'cpu', or {smaller}.") from error
        raise
