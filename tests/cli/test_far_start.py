"""A character whose animation starts far from its rest pose dresses there."""

import json
import math
import shutil

from tests.cli.harness import EXAMPLES, PROJECT, SQUARE, ProgramTest, read_obj
from tests.cli.test_gltf import animated_cube

Points = list[list[float]]

OLDER_RUN = PROJECT / "tests/scene/fixtures/cache_far_start"
LEAN = math.radians(6)
# A cloth over one half of a table, and a block on the other.
SCENE = {
    "frames": 6,
    "preroll": 1,
    "cloths": [{"mesh": str(SQUARE), "remesh": {"min_edge": 0.04},
                "transform": {"scale": 0.36, "translate": [-0.2, 0.15, 0.61]}}],
    "solids": [{"mesh": str(EXAMPLES / "meshes/cube.obj"), "edge": 0.05,
                "transform": {"scale": 0.1, "translate": [0.3, 0, 0.655]}}],
    "colliders": [{"mesh": "table.gltf", "animation": 0, "friction": 0.8}],
}


def table(shift: list[float], degrees: float) -> str:
    """It starts with a lean, and rises. All of its clip is turned about z, and then shifted."""
    turn = math.radians(degrees)
    nodes: list[dict[str, object]] = [
        {"children": [1]}, {"mesh": 0, "translation": [0, 0, 0.3], "scale": [0.5, 0.25, 0.3]}]
    return animated_cube(nodes, 1, {
        (0, "translation"): shift * 2,
        (0, "rotation"): [0, 0, math.sin(turn / 2), math.cos(turn / 2)] * 2,
        (1, "rotation"): [0, math.sin(LEAN / 2), 0, math.cos(LEAN / 2)] * 2,
        (1, "translation"): [0, 0, 0.3, 0, 0, 0.5]})


def undone(points: Points, shift: list[float], degrees: float) -> Points:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    shifted = ([a - b for a, b in zip(point, shift)] for point in points)
    return [[cosine * x + sine * y, cosine * y - sine * x, z] for x, y, z in shifted]


class FarStartTest(ProgramTest):
    def simulate(self, source: str, *words: str | int) -> None:
        self.pleat("simulate", source, "--device", "cpu", "--threads", 1, *words)

    def inputs_at(self, run: str, frame: int) -> Points:
        self.pleat("export", run, "--obj", f"{run}_{frame}", "--original-topology")
        return read_obj(self.folder / f"{run}_{frame}/frame_{frame:04}.obj").positions

    def test_a_clip_that_is_shifted_and_turned_gives_the_same_drape_there(self) -> None:
        """Thick air stills the hem, whose swing would magnify rounding to a centimetre."""
        self.write("a.json", json.dumps(SCENE | {"air_density": 10}))
        self.write("table.gltf", table([0, 0, 0], 0))
        self.simulate("a.json", "-o", "home")
        home = {frame: self.inputs_at("home", frame) for frame in (0, 6)}
        heights = [z for _, _, z in home[0][:25]]
        self.assertGreater(max(heights) - min(heights), 0.05)  # the cloth hangs over the edge
        for run, shift, degrees in (("far", [12.0, -5, 3], 130), ("about", [0.0, 0, 0], 180)):
            self.write("table.gltf", table(shift, degrees))
            self.simulate("a.json", "-o", run)
            for frame, expected in home.items():
                found = undone(self.inputs_at(run, frame), shift, degrees)
                self.assertLess(max(map(math.dist, found, expected)), 0.006, (run, frame))

    def test_it_resumes_from_its_scene_and_from_its_folder(self) -> None:
        self.write("a.json", json.dumps(SCENE | {"preroll": 0.5}))
        self.write("table.gltf", table([12, -5, 3], 130))
        self.simulate("a.json", "--obj", "-o", "straight")
        self.simulate("a.json", "--obj", "--frames", 2)
        self.simulate("a.json", "--obj", "--frames", 4, "--resume")
        self.simulate("a", "--obj", "--frames", 6, "--resume")
        self.assert_same_run("a", "straight")

    def test_a_stored_run_that_dressed_at_the_rest_pose_goes_on_as_it_was(self) -> None:
        """Its table turned by 40 degrees in the preroll."""
        shutil.copytree(OLDER_RUN, self.folder / "old")
        expected = read_obj(self.folder / "old/expected.obj").positions
        self.simulate("old", "--frames", 2, "--resume")
        self.assertLess(max(map(math.dist, self.inputs_at("old", 2), expected)), 0.002)
