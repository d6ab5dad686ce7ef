"""The viewer, as a page to save or to show in a notebook."""

import html
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .library import BadInputError, Doubles, FileError, Ints
from .mesh import Mesh, arrays_of
from .run import Run
from .scene import PathLike
from .tools import path_of, run_tool


@dataclass(frozen=True, repr=False)
class Page:
    """One web page, which needs no network. A notebook shows it, `height` pixels high."""

    html: str
    height: int

    def save(self, path: PathLike) -> None:
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise BadInputError(f"{path}: a page's name must end in .html")
        try:
            Path(path).write_bytes(self.html.encode())
        except OSError as error:
            raise FileError(f"{path}: cannot be written: {error.strerror}") from error

    def __repr__(self) -> str:
        return f"<Page of {len(self.html) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        # The sandbox keeps the page from the notebook, whose origin may run code.
        return (f'<iframe title="pleat" sandbox="allow-scripts allow-downloads" '
                f'style="width: 100%; height: {int(self.height)}px; border: 0" '
                f'srcdoc="{html.escape(self.html)}"></iframe>')


def _write_obj(mesh: Mesh, path: Path) -> Path:
    arrays = arrays_of(Mesh(mesh.positions, mesh.faces, mesh.uvs, mesh.face_uvs, mesh.threads),
                       "mesh")
    corners = (arrays[Ints.CORNER_NODES] + 1).astype(str)
    if arrays[Ints.CORNER_UVS].size > 0:
        corners = np.char.add(np.char.add(corners, "/"), (arrays[Ints.CORNER_UVS] + 1).astype(str))
    tables = {"v": arrays[Doubles.POSITIONS], "vt": arrays[Doubles.UVS], "f": corners,
              "l": arrays[Ints.THREAD_NODES] + 1}
    with path.open("w") as file:
        for word, rows in tables.items():
            file.writelines(f"{word} {' '.join(map(str, row))}\n" for row in rows.tolist())
    return path


def view(source: PathLike | Run | Mesh, *, max_size: float = 10, height: int = 600) -> Page:
    """The viewer on a run, a Mesh, a mesh file, a pattern or snapshots.

    Frames are left out to stay near `max_size` megabytes, since a notebook stores the page.
    """
    with tempfile.TemporaryDirectory(prefix="pleat-") as folder:
        shown = (_write_obj(source, Path(folder, "mesh.obj")) if isinstance(source, Mesh)
                 else path_of(source))
        page = Path(folder, "page.html")
        run_tool("view", input=shown, output=page, max_size=max_size)
        return Page(page.read_bytes().decode(errors="replace"), height)
