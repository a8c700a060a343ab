"""How much can run side by side."""

import os


def usable_cores() -> int:
    """The cores that this process may use, which on a shared server can be few of the machine's."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
