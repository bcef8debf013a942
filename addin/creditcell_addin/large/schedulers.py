"""Where Dask runs tasks: on threads of this process, or on a scheduler's workers."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from dask.base import compute
from dask.callbacks import Callback
from dask.delayed import Delayed

from creditcell.errors import CreditcellError

Run = Callable[[Sequence[Delayed], Callable[[int], object]], Sequence[Any]]
"""Gives the tasks' results in order, and reports each task's place as it ends."""

MOST_THREADS = 4
PATIENCE = 10
"""Seconds to wait for the scheduler, and a sixth of the wait for its first worker."""


def running(scheduler: str | None) -> AbstractContextManager[Run]:
    return _on_cluster(scheduler) if scheduler else _on_threads()


@contextmanager
def _on_threads() -> Iterator[Run]:
    """This opens no port, which a local cluster would, for any user of the computer to call."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as threads:

        def run(tasks: Sequence[Delayed], ended: Callable[[int], object]) -> Sequence[Any]:
            places = {task.key: place for place, task in enumerate(tasks)}
            with Callback(posttask=lambda key, *_: key in places and ended(places[key])):
                return list(compute(*tasks, scheduler="threads", pool=threads))

        yield run


@contextmanager
def _on_cluster(address: str) -> Iterator[Run]:
    from distributed import Client, KilledWorker, as_completed

    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise CreditcellError(
            f"No Dask scheduler answers at {address}: give one such as tcp://127.0.0.1:8786."
        ) from None

    def run(tasks: Sequence[Delayed], ended: Callable[[int], object]) -> Sequence[Any]:
        futures = client.compute(list(tasks))
        places = {future.key: place for place, future in enumerate(futures)}
        results = {}
        try:
            client.wait_for_workers(1, timeout=6 * PATIENCE)
            for future in as_completed(futures, loop=client.loop):
                results[future.key] = future.result()
                ended(places[future.key])
        except TimeoutError:
            raise CreditcellError(f"The scheduler at {address} has no workers.") from None
        except KilledWorker:
            raise CreditcellError(
                f"The workers at {address} keep dying on one file: see their logs."
            ) from None
        except (CancelledError, OSError):
            raise CreditcellError(f"The scheduler at {address} was lost: run again.") from None
        except (ImportError, RuntimeError) as error:
            raise CreditcellError(
                f"The cluster at {address} cannot run the tasks ({type(error).__name__}): install "
                "the same creditcell on its scheduler and workers."
            ) from None
        return [results[key] for key in places]

    with client:
        yield run
