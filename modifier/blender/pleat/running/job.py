"""A long call of the library, on a thread of its own so that Blender's window stays alive."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from ..library import Pleat


class Job:
    """Until it has ended, nothing else may use the handle. Its thread never touches Blender."""

    def __init__(self, pleat: Pleat, call: Callable[[], None]) -> None:
        self._pleat = pleat
        self._outcome: Future[None] = Future()
        threading.Thread(target=self._work, args=(call,), name="Pleat").start()

    def _work(self, call: Callable[[], None]) -> None:
        try:
            self._outcome.set_result(call())
        except Exception as error:
            self._outcome.set_exception(error)

    def interrupt(self) -> None:
        """It ends after the time step in hand."""
        self._pleat.interrupt()

    def wait(self, seconds: float) -> bool:
        """Gives whether it has ended."""
        wait([self._outcome], max(seconds, 0) if seconds < threading.TIMEOUT_MAX else None)
        return self._outcome.done()

    def end(self) -> None:
        """Raises what the call did."""
        self._pleat.interrupt(False)
        self._outcome.result()
