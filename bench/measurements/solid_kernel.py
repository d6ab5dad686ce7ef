"""The solid kernel's scalar form over the kernel, on the tetrahedra of `jello` and one thread."""

from collections.abc import Iterator
from functools import partial

from bench.ratios import Ratio
from bench.runs import ROOT, Settings, Unavailable, alternate, has_opencl, run_program

SCENE = ROOT / "examples" / "jello.json"


def measure(settings: Settings) -> Iterator[Ratio]:
    devices = ["cpu", "opencl"] if has_opencl() else ["cpu"]
    kinds = ["scalar", *devices]
    runs = {kind: partial(run_program, "solid_kernel", kind, SCENE) for kind in kinds}
    results = alternate(runs, settings.rounds or 5)
    scalar = results["scalar"]["nanoseconds"]
    for device in devices:
        yield Ratio(device, scalar, results[device]["nanoseconds"], "ns", at_least=3)
    if "opencl" not in devices:
        raise Unavailable("there is no OpenCL device")
