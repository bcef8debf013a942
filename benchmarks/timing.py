"""How benchmarks time things, and how they report."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PEERS = DATA.parent / "peers"
PEER_PYTHON = os.environ.get("PEER_PYTHON")
"""An interpreter that has optbinning and the other peers. Without it, they are not timed."""


@dataclass(frozen=True)
class Timing:
    interface: str
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    megabytes: float | None = None


def best_of(times, work):
    """The shortest wall time of some calls of `work`."""
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


# A process starts with its parent's peak memory, so a small one stands between.
_WATCH = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss)
"""


def process(*command, times=3):
    """The shortest wall time of a whole process, and its peak memory in MB."""
    runs = []
    for _ in range(times):
        watcher = [sys.executable, "-c", _WATCH, *map(str, command)]
        status, seconds, peak = map(float, subprocess.check_output(watcher).split())
        if status not in (0, 3):
            raise RuntimeError(f"{command} failed")
        runs.append((seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)))
    return min(runs)


def command(*arguments, times=3):
    return process(sys.executable, "-m", "creditcell_addin", *arguments, times=times)


def _written(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def report(timings):
    """Print a Markdown table, a row at a time."""
    print("| Interface | Work | Time | Memory | Peer | Its time | Ratio |\n" + "|---" * 7 + "|")
    for one in timings:
        memory = f"{one.megabytes:,.0f} MB" if one.megabytes else ""
        peer = [one.peer, "", ""]
        if one.peer_seconds:
            peer[1:] = _written(one.peer_seconds), f"{one.peer_seconds / one.seconds:.1f}"
        cells = one.interface, one.work, _written(one.seconds), memory, *peer
        print(f"| {' | '.join(cells)} |", flush=True)
