"""A peer's frame, as quality.py reads it. A peer's own Python may have only numpy."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


def write_obj(path: Path, x: NDArray[Any], uv: NDArray[Any], triangles: NDArray[Any]) -> None:
    with path.open("w") as file:
        np.savetxt(file, x, "v %.9g %.9g %.9g")
        np.savetxt(file, uv, "vt %.9g %.9g")
        np.savetxt(file, np.repeat(triangles + 1, 2, axis=1), "f %d/%d %d/%d %d/%d")
