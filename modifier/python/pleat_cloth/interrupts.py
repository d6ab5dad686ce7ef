"""Lets Ctrl-C, or any signal handler that raises, stop the library.

Python runs handlers only on the main thread, and only between its own instructions. In a callback
from C their exceptions would be lost, so the main thread waits while another does the work.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from .library import CancelledError, Pleat

Result = TypeVar("Result")

WAKE_SECONDS = 0.1  # on Windows, a signal does not end a wait


def _work_until(stop: threading.Event, work: Callable[[], Result]) -> Result:
    """A cancel that nobody asked for is that of an earlier call, which ran ahead into this one."""
    while True:
        try:
            return work()
        except CancelledError:
            if stop.is_set():
                raise


def _fulfil(future: Future[Result], work: Callable[[], Result], stop: threading.Event) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(_work_until(stop, work))
        except BaseException as error:
            future.set_exception(error)


def _await(future: Future[Result]) -> None:
    while not future.done():
        wait([future], WAKE_SECONDS)


def interruptibly(pleat: Pleat, work: Callable[[], Result]) -> Result:
    """`work` uses `pleat`, and may be called again after a cancel."""
    stop = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        return _work_until(stop, work)
    future: Future[Result] = Future()
    try:
        threading.Thread(target=_fulfil, args=(future, work, stop), name="pleat").start()
        _await(future)
    except BaseException:
        if not future.cancel():
            stop.set()
            pleat.interrupt()
            future.add_done_callback(lambda _: pleat.interrupt(False))
            _await(future)
        raise
    return future.result()
