"""Where tasks run: here, in a pool of processes, or on a Dask cluster. All are Executors."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from .errors import ValencyError
from .signals import Stopped

# `ProcessPoolExecutor` refuses more on Windows.
_MAX_WINDOWS_WORKERS = 61


class _InlineExecutor(Executor):
    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


def count_cores() -> int:
    return os.process_cpu_count() or 1


@contextmanager
def open_executor(processes: int, scheduler: str | None = None) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and how many tasks it runs at once."""
    if scheduler:
        with _connect_to_scheduler(scheduler) as client:
            workers = sum(client.nthreads().values())
            yield client.get_executor(pure=False), max(workers, processes)
    elif processes == 1:
        yield _InlineExecutor(), 1
    else:
        with open_pool(processes) as pool:
            yield pool, processes


@contextmanager
def open_pool(processes: int) -> Iterator[Executor]:
    """Yield a pool whose processes end immediately when the command does."""
    others = set(multiprocessing.active_children())
    # Forked workers share what is loaded. Others would each import spaCy and load a model.
    # The only other thread is tqdm's, and no worker takes its lock.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    if sys.platform == "win32":
        processes = min(processes, _MAX_WINDOWS_WORKERS)
    pool = ProcessPoolExecutor(processes, context, _initialize_worker)
    try:
        yield pool
    except BrokenExecutor as error:
        raise ValencyError(
            "A worker process died, perhaps for lack of memory. Run again with a lower -j."
        ) from error
    except Stopped:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
            worker.join()
        # Waiting could hang on a result that a killed worker had half sent.
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _connect_to_scheduler(scheduler: str) -> Any:
    try:
        from distributed import Client

        return Client(scheduler, timeout=10, set_as_default=False)
    except ImportError as error:
        raise ValencyError("--scheduler needs Dask: pip install '.[cluster]'") from error
    except (OSError, ValueError) as error:
        raise ValencyError(
            f"No Dask scheduler answers at {scheduler}. Check the address."
        ) from error


def _initialize_worker() -> None:
    """Ignore Ctrl-C, which the parent handles, and exit when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
