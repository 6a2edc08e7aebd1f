"""Ending on a signal only after cleaning up."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Stopped(BaseException):
    """Raised in place of Ctrl-C or SIGTERM, with the signal's number."""


@contextmanager
def handle_termination_signals() -> Iterator[None]:
    def raise_stopped(number: int, _: Any) -> None:
        # A second signal ends the program at once.
        signal.signal(number, signal.SIG_DFL)
        raise Stopped(number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # `nohup` asks for a signal to be ignored.
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, raise_stopped)
    try:
        yield
    except Stopped as stopped:
        os.kill(os.getpid(), stopped.args[0])
