"""Systems from `hang` in mid-swing and a draped `sphere`, to a residual of 1e-3, with set-up."""

import signal
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.ratios import Ratio
from bench.runs import BUILD, ROOT, Figures, Series, Settings, Unavailable, alternate, run_program

RESIDUAL = 1e-3
ROUNDS = {2_000: 3, 20_000: 3, 200_000: 1}  # by nodes
HANG_FRAME = 12
SPHERE_FRAME = 16
CONTACT_NODES = 20_000


def run_own(scene: str, frame: int, nodes: int, *file: Path) -> Figures:
    figures = run_program("solve", ROOT / f"examples/{scene}.json", frame, nodes, *file)
    if figures["nodes"] < nodes / 5:
        raise RuntimeError(f"{scene} was refined to {figures['nodes']:.0f} nodes, not {nodes}")
    return figures


def run_eigen(file: Path) -> Figures:
    """The fastest of its solvers that reaches the residual. One that falls behind is stopped."""
    best = run_program("eigen_solve", "cg", file)
    for kind in ("cg_float", "ldlt"):
        try:
            other = run_program("eigen_solve", kind, file, best["seconds"] + 0.1)
        except subprocess.CalledProcessError as failure:
            if failure.returncode != -signal.SIGALRM:
                raise
            continue
        if other["residual"] <= RESIDUAL and other["seconds"] < best["seconds"]:
            best = other
    return best


def iterations(label: str, own: Series, fewest: Series) -> Ratio:
    note = f"{own['nodes'][0]:,.0f} nodes, {own['contacts'][0]:,.0f} contacts"
    return Ratio(f"{label}: iterations over the smallest mesh's", own["iterations"][:1],
                 fewest["iterations"][:1], "", notes=(note,))


def over_eigen(label: str, own: Series, eigen: Series) -> Iterator[Ratio]:
    yield Ratio(f"{label}: Eigen over pleat", eigen["seconds"], own["seconds"], "s", at_least=3)
    yield Ratio(f"{label}: pleat's residual over 1e-3", eigen["pleat_residual"],
                [RESIDUAL] * len(own["seconds"]), "", at_most=1)


def measure(settings: Settings) -> Iterator[Ratio]:
    has_eigen = (BUILD / "bench/eigen_solve").exists()
    file = settings.folder / "system"
    hang = {}
    for nodes, rounds in ROUNDS.items():
        runs = {"own": partial(run_own, "hang", HANG_FRAME, nodes, file)}
        runs |= {"Eigen": partial(run_eigen, file)} if has_eigen else {}
        results = alternate(runs, settings.rounds or rounds)
        hang[nodes] = results["own"]
        yield iterations(f"{nodes:,}", results["own"], hang[min(ROUNDS)])
        if has_eigen:
            yield from over_eigen(f"{nodes:,}", results["own"], results["Eigen"])
    small, middle, large = hang.values()
    yield Ratio("ten times the nodes: set-up", large["set_up_seconds"][:1],
                middle["set_up_seconds"][:1], "s")
    yield Ratio("200,000: product over memory bandwidth", large["product_rate"],
                large["memory_rate"], "GB/s", at_least=0.7)
    run = partial(run_own, "sphere", SPHERE_FRAME, CONTACT_NODES)
    yield iterations("in contact", alternate({"own": run}, 1)["own"], small)
    if not has_eigen:
        raise Unavailable("Eigen is not installed")
