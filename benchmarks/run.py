"""Time every feature through every interface, and print one table.

    python benchmarks/run.py [--quick] [TOPIC]...

Set PEER_PYTHON to an interpreter that has the peers, or they are left out.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

from timing import report

TOPICS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if "\ndef measure(" in path.read_text(encoding="utf-8")
)


def timings_of(topic, quick):
    return list(import_module(topic).measure(quick))


def timings(topics, quick):
    """Each topic has a fresh process, so that none runs in what another left behind."""
    for topic in topics:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield from pool.submit(timings_of, topic, quick).result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--quick", action="store_true", help="smaller inputs")
    options = parser.parse_args()
    report(timings(options.topics or TOPICS, options.quick))
