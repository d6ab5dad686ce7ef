"""Cloth on a mesh that adapts as it moves, with numpy arrays in and out.

    with pleat_cloth.Simulation("scene.json") as simulation:
        for frame in simulation:
            cloth = frame.cloths[0]

Units are metres, kilograms, seconds and degrees.
"""

from . import library
from .frame import Frame, Shape
from .library import (BadInputError, DeviceError, FailedError, FileError, NoMemoryError,
                      PleatError)
from .mesh import Mesh
from .notices import PleatWarning
from .remeshing import Remeshed, remesh
from .run import Run
from .simulation import Simulation
from .tools import devices, export, fabrics, info, read_mesh
from .viewer import Page, view

__version__ = library.version()

# Scenes such as dress.json, with their meshes/ and patterns/.
EXAMPLES = library.built_folder() / "examples"

__all__ = [
    "EXAMPLES", "BadInputError", "DeviceError", "FailedError", "FileError", "Frame", "Mesh",
    "NoMemoryError", "Page", "PleatError", "PleatWarning", "Remeshed", "Run", "Shape", "Simulation",
    "devices", "export", "fabrics", "info", "read_mesh", "remesh", "view",
]
