"""Lets Ctrl-C, or any signal handler that raises, stop the library.

Python runs handlers only on the main thread, and only between its own instructions. In a callback
from C their exceptions would be lost, so the main thread waits while another does the work.
"""

import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any

from .library import CancelledError, Pleat

WAKE_SECONDS = 0.1  # to draw progress; and on Windows, a signal does not end a wait


class _Job:
    def __init__(self, work: Callable[[], object]) -> None:
        self.is_wanted = True
        self.result: object = None
        self.errors: list[BaseException] = []
        self._work = work
        self._pending = threading.Lock()
        self._pending.acquire()

    def run(self) -> None:
        """A cancel that was not meant for it is that of an earlier job, which had run ahead."""
        while self.is_wanted:
            try:
                self.result = self._work()
            except CancelledError:
                continue
            except BaseException as error:
                self.errors.append(error)
            break
        del self._work  # or this thread might be the last to hold the simulation
        self._pending.release()

    def wait(self, meanwhile: Callable[[], object] | None = None) -> None:
        while not self._pending.acquire(timeout=WAKE_SECONDS):
            if meanwhile:
                meanwhile()


def _serve(jobs: SimpleQueue[_Job | None]) -> None:
    while job := jobs.get():
        job.run()


class Worker:
    """A handle, and one thread for all its long calls: starting one for each frame would show."""

    def __init__(self) -> None:
        self.pleat = Pleat()
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._thread: threading.Thread | None = None

    def close(self) -> None:
        self.pleat.close()
        self._jobs.put(None)

    def run(self, work: Callable[[], object], meanwhile: Callable[[], object] | None = None) -> Any:
        """`work` uses the handle, and may be called again after a cancel."""
        job = _Job(work)
        if threading.current_thread() is threading.main_thread():
            self._hand_over(job, meanwhile)
        else:
            job.run()
        if job.errors:
            raise job.errors.pop()
        return job.result

    def _hand_over(self, job: _Job, meanwhile: Callable[[], object] | None) -> None:
        self.pleat.check_open()
        if not self._thread:
            thread = threading.Thread(target=_serve, args=(self._jobs,), name="pleat", daemon=True)
            thread.start()
            self._thread = thread
        try:
            self._jobs.put(job)
            job.wait(meanwhile)
        except BaseException:
            job.is_wanted = False
            self.pleat.interrupt()
            self._jobs.put(last := _Job(partial(self.pleat.interrupt, False)))
            last.wait()
            raise
