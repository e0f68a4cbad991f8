"""Give freed memory back to the operating system."""

import ctypes
import gc
import sys


def release_free_memory() -> None:
    """For the end of large, rare work: glibc would keep each thread's peak. Others have no such call."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
