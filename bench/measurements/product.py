"""A plain scalar CSR loop in double over the BIN-CSR product, at 12,544 nodes on one thread."""

from collections.abc import Iterator
from functools import partial

from bench.ratios import Ratio
from bench.runs import Settings, Unavailable, alternate, has_opencl, run_program

SIDE = 112


def measure(settings: Settings) -> Iterator[Ratio]:
    devices = ["cpu", "opencl"] if has_opencl() else ["cpu"]
    runs = {kind: partial(run_program, "product", kind, SIDE) for kind in ["csr", *devices]}
    results = alternate(runs, settings.rounds or 5)
    for device in devices:
        yield Ratio(device, results["csr"]["seconds"], results[device]["seconds"], "s", at_least=3)
    if "opencl" not in devices:
        raise Unavailable("there is no OpenCL device")
