"""A run's folder, read back."""

import json
import threading
import weakref
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, overload

from .frame import Extra, Frame, check_extras, copy_frame
from .library import FileError, Json, Pleat
from .notices import last_warnings
from .scene import PathLike


class Run(Sequence[Frame]):
    """The frames in a folder, by number. Each is read when it is asked for.

    It takes no lock and writes nothing, so the run may still be going on.
    """

    def __init__(self, directory: PathLike, extras: Collection[Extra] = ()) -> None:
        self.directory = Path(directory).absolute()
        self._extras = check_extras(extras)
        self._turn = threading.Lock()
        self._pleat = Pleat()
        self._release = weakref.finalize(self, self._pleat.close)
        self._pleat.start(directory=self.directory, read_only=True)
        self.scene: Json = self._pleat.query("scene")

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Run, (self.directory, self._extras)

    def __repr__(self) -> str:
        return f"Run({str(self.directory)!r})"

    def __len__(self) -> int:
        return int(self._pleat.query("progress")["cached"]) + 1

    @overload
    def __getitem__(self, number: int) -> Frame:
        ...

    @overload
    def __getitem__(self, number: slice) -> list[Frame]:
        ...

    def __getitem__(self, number: int | slice) -> Frame | list[Frame]:
        stored = range(len(self))
        if isinstance(number, slice):
            return [self._read(each) for each in stored[number]]
        if not -len(stored) <= number < len(stored):
            raise IndexError(f"{self.directory}: has frames 0 to {len(stored) - 1}, and no frame "
                             f"{number}")
        return self._read(stored[number])

    @property
    def report(self) -> Json:
        """Its report.json, which is written when a run ends."""
        path = self.directory / "report.json"
        try:
            return dict(json.loads(path.read_bytes()))
        except (OSError, ValueError) as error:
            raise FileError(f"{path}: cannot be read; has the run ended? ({error})") from error

    def close(self) -> None:
        """Frees its memory sooner than the garbage collector would. Frames stay valid."""
        self._release()

    def _read(self, number: int) -> Frame:
        with self._turn:
            self._pleat.seek(number)
            return copy_frame(self._pleat, self.scene, self._extras, last_warnings(self._pleat))
