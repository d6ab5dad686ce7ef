"""The progress bar of a simulation."""

import contextlib
import sys
import threading

LAYOUT = "{percentage:3.0f}%|{bar}| frame {n:.1f} of {total}{postfix}, {remaining} left"


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook's cell."""
    is_cell = type(sys.stderr).__module__.startswith("ipykernel")
    return is_cell or (sys.stderr is not None and sys.stderr.isatty())


class Bar:
    def __init__(self, frame: int, last_frame: int) -> None:
        from tqdm import tqdm  # slow to import, and batch jobs show no bar

        self._bar = tqdm(initial=frame, total=last_frame, bar_format=LAYOUT, miniters=0,
                         dynamic_ncols=True)
        self._frames_done: float = frame
        self._owner = threading.current_thread()

    def note(self, frames_done: float) -> None:
        """The library calls this. A notebook would put another thread's output in another cell."""
        self._frames_done = max(self._frames_done, frames_done)
        if threading.current_thread() is self._owner:
            self.draw()

    def draw(self) -> None:
        with contextlib.suppress(OSError):
            self._bar.update(self._frames_done - self._bar.n)

    def end_frame(self, frame: int, faces: int) -> None:
        self._bar.set_postfix_str(f"{faces} faces", refresh=False)
        self.note(frame)

    def close(self) -> None:
        self._bar.close()
