"""`--device opencl` over `cpu` on `sphere_uniform`, once the driver has compiled the kernels."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bench.ratios import Ratio
from bench.runs import Settings, Unavailable, alternate, has_opencl
from bench.scenes import run_pleat

WARM_UP_FRAMES = 8  # enough to meet every kernel
NODES = 101**2


def measure(settings: Settings) -> Iterator[Ratio]:
    if not has_opencl():
        raise Unavailable("there is no OpenCL device")
    run_pleat("sphere_uniform", replace(settings, frames=WARM_UP_FRAMES), ["--device", "opencl"])
    runs = {device: partial(run_pleat, "sphere_uniform", settings, ["--device", device])
            for device in ("cpu", "opencl")}
    results = alternate(runs, settings.rounds or 3)
    yield Ratio("time", results["opencl"]["seconds"], results["cpu"]["seconds"], "s a frame",
                at_most=None if settings.frames else 1.4)
    report = json.loads((settings.folder / "pleat/report.json").read_text())
    traffic, rows = report["traffic"], report["frames"]
    yield Ratio("waits over Newton iterations", [traffic["waits"]],
                [sum(row["newton"] for row in rows)], "in all", at_most=3)
    yield Ratio("bytes read over nodes and frames", [traffic["bytes_read"]], [NODES * len(rows)],
                "in all", at_most=None if settings.frames else 100)
