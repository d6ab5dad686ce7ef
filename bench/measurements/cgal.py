"""CGAL's isotropic_remeshing over `pleat remesh --edge`, from file to file, to 200,000 faces."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bench.quality import mean_smallest_angle, read_triangles
from bench.ratios import Ratio
from bench.runs import (BUILD, PLEAT, Figures, Series, Settings, Unavailable, alternate,
                        input_mesh, run_timed, words)

FACES = 200_000
CGAL = BUILD / "bench/cgal_remesh"
CGAL_ITERATIONS = 3  # as in its manual's example; fewer leave edges far from the length
LARGEST_ANGLE_LOSS = 5  # degrees

Remesher = Callable[[Path, float], list[str]]


def with_pleat(output: Path, edge: float) -> list[str]:
    return words(PLEAT, "remesh", input_mesh(), "-o", output, "--edge", edge)


def with_cgal(output: Path, edge: float) -> list[str]:
    return words(CGAL, input_mesh(), output, edge, CGAL_ITERATIONS)


def edge_for_faces(remesher: Remesher, output: Path) -> float:
    """Each means something else by an edge length, so each gets the one that gives the faces."""
    corners = read_triangles(input_mesh()).positions
    edge = float((corners.max(axis=0) - corners.min(axis=0)).max()) / 50
    for _ in range(3):
        subprocess.run(remesher(output, edge), check=True, capture_output=True)
        edge *= (len(read_triangles(output).faces) / FACES) ** 0.5
    return edge


def run(remesher: Remesher, output: Path, edge: float) -> Figures:
    figures = run_timed(remesher(output, edge))
    mesh = read_triangles(output)
    return figures | {"faces": len(mesh.faces), "angle": mean_smallest_angle(mesh)}


def describe(name: str, figures: Series) -> str:
    return f"{name}: {figures['faces'][0]:.0f} faces, {max(figures['megabytes']):.0f} MB"


def measure(settings: Settings) -> Iterator[Ratio]:
    if not CGAL.exists():
        raise Unavailable("CGAL is not installed")
    output = settings.folder / "remeshed.obj"
    runs = {name: partial(run, remesher, output, edge_for_faces(remesher, output))
            for name, remesher in {"pleat": with_pleat, "CGAL": with_cgal}.items()}
    results = alternate(runs, settings.rounds or 3)
    cgal, pleat = results["CGAL"], results["pleat"]
    yield Ratio("time", cgal["seconds"], pleat["seconds"], "s", at_least=3,
                notes=(describe("CGAL", cgal), describe("pleat", pleat)))
    yield Ratio("mean smallest angle, pleat over CGAL", pleat["angle"], cgal["angle"], "degrees",
                at_least=round(1 - LARGEST_ANGLE_LOSS / cgal["angle"][0], 3))
