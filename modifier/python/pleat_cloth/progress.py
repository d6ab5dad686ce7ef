"""The progress bar of a simulation."""

import contextlib
import sys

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

    def show(self, frames_done: float) -> None:
        """The library calls this, and would lose an exception."""
        with contextlib.suppress(OSError):
            self._bar.update(max(frames_done - self._bar.n, 0))

    def count_faces(self, faces: int) -> None:
        self._bar.set_postfix_str(f"{faces} faces", refresh=False)

    def close(self) -> None:
        self._bar.close()
