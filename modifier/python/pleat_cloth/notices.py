"""The library's warnings, as Python's."""

import inspect
import warnings
from collections import Counter, deque

from .library import Pleat

ISSUED_OF_A_CODE = 5  # as on the command line; frames and the report have them all


class PleatWarning(UserWarning):
    """The work went on. `code` is one of the manual's, and `position` is in the world."""

    def __init__(self, message: str, code: str = "", frame: int = 0,
                 position: tuple[float, ...] = (0, 0, 0)) -> None:
        super().__init__(message)
        self.code = code
        self.frame = frame
        self.position = position


def last_warnings(pleat: Pleat) -> list[PleatWarning]:
    return [PleatWarning((f"frame {each['frame']}: " if each["frame"] > 0 else "")
                         + each["message"], each["code"], each["frame"], tuple(each["position"]))
            for each in pleat.query("warnings")]


def _callers_level() -> int:
    """The `stacklevel`, for this function's caller, of the first code outside the package."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


class Notices:
    """Warnings are gathered on the thread that works, and issued on the user's."""

    def __init__(self) -> None:
        self._waiting: deque[PleatWarning] = deque()
        self._counts: Counter[str] = Counter()

    def gather(self, pleat: Pleat) -> list[PleatWarning]:
        found = last_warnings(pleat)
        self._waiting.extend(found)
        return found

    def issue(self) -> None:
        while self._waiting:
            warning = self._waiting.popleft()
            self._counts[warning.code] += 1
            if self._counts[warning.code] <= ISSUED_OF_A_CODE:
                warnings.warn(warning, stacklevel=_callers_level())
