"""The caps that the child puts on itself before it loads a submission."""

import os
import sys
import threading
from time import monotonic, sleep

MEMORY_BYTES = 2 * 2**30
FILE_BYTES = 256 * 2**20
OUT_OF_MEMORY = 86
"""The exit status of a child that stopped itself for using too much memory."""

_GRACE_SECONDS = 5


def confine(timeout: float) -> None:
    """Cap memory and file size, and end the process even if its parent is no longer there to."""
    _cap()
    threading.Thread(
        target=_guard, args=(monotonic() + timeout + _GRACE_SECONDS,), daemon=True
    ).start()


def _guard(deadline: float) -> None:
    while monotonic() < deadline:
        if sys.platform == "darwin":  # macOS accepts a memory limit, but does not enforce it
            import resource

            if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > MEMORY_BYTES:
                os._exit(OUT_OF_MEMORY)
        sleep(0.1)
    os._exit(1)


if sys.platform == "win32":

    def _cap() -> None:
        """Join a job object, which caps memory and ends all its processes with this one."""
        import ctypes
        from ctypes import c_size_t, c_uint32, c_uint64, c_void_p

        class ExtendedLimits(ctypes.Structure):
            _fields_ = (
                ("time_limits", c_uint64 * 2),
                ("flags", c_uint32),
                ("working_set", c_size_t * 2),
                ("process_limit", c_uint32),
                ("affinity", c_size_t),
                ("priority", c_uint32 * 2),
                ("io_counters", c_uint64 * 6),
                ("process_memory", c_size_t),
                ("job_memory", c_size_t),
                ("peaks", c_size_t * 2),
            )

        limit_job_memory, kill_on_close, extended_limits = 0x200, 0x2000, 9
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = c_void_p
        job = c_void_p(kernel.CreateJobObjectW(None, None))
        limits = ExtendedLimits(flags=limit_job_memory | kill_on_close, job_memory=MEMORY_BYTES)
        kernel.SetInformationJobObject(
            job, extended_limits, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        kernel.AssignProcessToJobObject(job, c_void_p(kernel.GetCurrentProcess()))

else:

    def _cap() -> None:
        import resource
        from contextlib import suppress

        caps = {
            resource.RLIMIT_DATA: MEMORY_BYTES,
            resource.RLIMIT_FSIZE: FILE_BYTES,
            resource.RLIMIT_CORE: 0,
        }
        for limit, size in caps.items():
            with suppress(ValueError, OSError):  # a lower limit is in force already
                resource.setrlimit(limit, (size, size))
