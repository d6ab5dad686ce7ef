"""glTF files through the commands, and an animated collider through a run's life."""

import base64
import itertools
import json
import struct

from tests.cli.harness import EXAMPLES, SQUARE, ProgramTest, read_obj


def cube_corners() -> list[float]:
    """A cube from -1 to 1, as twelve triangles that share no vertex."""
    numbers: list[float] = []
    for axis, side in itertools.product(range(3), (-1, 1)):
        for u, v in [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)][::side]:
            corner = [side, u, v]
            numbers += corner[-axis:] + corner[:-axis]
    return numbers


def animated_cube(nodes: list[dict[str, object]], seconds: float,
                  tracks: dict[tuple[int, str], list[float]]) -> str:
    """Its mesh 0 is that cube. Each track, by node and path, has a value at 0 and at `seconds`."""
    arrays = [("VEC3", 3, cube_corners()), ("SCALAR", 1, [0, seconds]),
              *((f"VEC{len(each) // 2}", len(each) // 2, each) for each in tracks.values())]
    data = [struct.pack(f"<{len(numbers)}f", *numbers) for _, _, numbers in arrays]
    return json.dumps({
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{
            "name": "rise",
            "samplers": [{"input": 1, "output": 2 + index} for index in range(len(tracks))],
            "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                         for index, (node, path) in enumerate(tracks)]}],
        "accessors": [{"bufferView": index, "componentType": 5126, "type": kind,
                       "count": len(numbers) // width}
                      for index, (kind, width, numbers) in enumerate(arrays)],
        "bufferViews": [{"buffer": index, "byteLength": len(each)}
                        for index, each in enumerate(data)],
        "buffers": [{"byteLength": len(each), "uri": "data:application/octet-stream;base64,"
                     + base64.b64encode(each).decode()} for each in data],
    })


def lift(rise: float, seconds: float = 1) -> str:
    """A cube whose top is at z = 0. Its animation starts 0.1 higher, and rises steadily."""
    return animated_cube([{"mesh": 0, "translation": [0, 0, -1]}], seconds,
                         {(0, "translation"): [0, 0, -0.9, 0, 0, rise - 0.9]})


SCENE = json.dumps({
    "cloths": [{"mesh": str(SQUARE), "transform": {"translate": [0, 0, 0.02]},
                "remesh": {"mode": "off"}}],
    "colliders": [{"mesh": "lift.gltf", "animation": "rise"}],
})


class GltfTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("lift.gltf", lift(0.24))
        self.write("a.json", SCENE)

    def simulate(self, source: str, frames: int, *words: str, status: int = 0) -> str:
        return self.pleat("simulate", source, "--device", "cpu", "--frames", frames, *words,
                          status=status).stderr

    def test_the_tools_take_it_as_one_closed_surface(self) -> None:
        info = json.loads(self.pleat("info", "lift.gltf", "--json").stdout)
        self.assertEqual([info[key] for key in ("vertices", "nodes", "faces", "area", "box")],
                         [36, 8, 12, 24, [[-1, -1, -2], [1, 1, 0]]])
        self.assertEqual(info["animations"], ["rise"])
        self.assertFalse(any(info["problems"].values()))
        self.pleat("remesh", "lift.gltf", "-o", "fine.obj", "--edge", "0.5")
        fine = read_obj(self.folder / "fine.obj")
        self.assertEqual(2 * len(fine.positions) - len(fine.faces), 4)  # Euler, for a sphere
        self.pleat("fill", "lift.gltf", "-o", "solid.msh", "--edge", "0.4")
        solid = json.loads(self.pleat("info", "solid.msh", "--json").stdout)
        self.assertAlmostEqual(solid["volume"], 8, delta=0.2)
        self.pleat("view", "lift.gltf", "-o", "lift.html")

    def test_the_example_mannequin_is_one_clean_closed_surface(self) -> None:
        info = json.loads(self.pleat("info", EXAMPLES / "meshes/walker.glb", "--json").stdout)
        self.assertEqual((2 * info["nodes"] - info["faces"], info["animations"]), (4, ["walk"]))
        self.assertFalse(any(info["problems"].values()))

    def test_it_is_a_solid_too(self) -> None:
        self.write("solid.json", '{"solids": [{"mesh": "lift.gltf", "edge": 0.4}]}')
        self.simulate("solid.json", 0)
        self.assertAlmostEqual(json.loads(self.pleat("info", "solid", "--json").stdout)["volume"],
                               8, delta=0.2)

    def test_cloth_rides_on_it_and_the_run_needs_only_its_folder(self) -> None:
        self.simulate("a.json", 36, "--obj", "-o", "straight")
        for frame, top in (0, 0.1), (12, 0.22), (36, 0.34):
            for _, _, z in read_obj(self.folder / f"straight/frame_{frame:04}.obj").positions:
                self.assertTrue(top < z < top + 0.005, (frame, z))
        self.simulate("a.json", 5, "--obj")
        (self.folder / "lift.gltf").unlink()
        self.simulate("a", 36, "--obj", "--resume")
        self.assert_same_run("a", "straight")
        self.pleat("view", "a")
        self.pleat("export", "a", "--usd", "a.usda")

    def test_resuming_refuses_another_clip_but_not_another_name_for_it(self) -> None:
        self.simulate("a.json", 1)
        self.simulate("a.json", 2, "--resume", "--set", "colliders.0.animation=0")
        self.write("lift.gltf", lift(0.25))
        self.assertIn("colliders.0.mesh has other joints, skin weights, morph targets or animation",
                      self.simulate("a.json", 3, "--resume", status=1))

    def test_a_run_without_a_preroll_resumes_from_its_folder(self) -> None:
        words = "--set", "preroll=0", "--set", "cloths.0.transform.translate=[0, 0, 0.12]"
        self.simulate("a.json", 4, "-o", "straight", *words)
        self.simulate("a.json", 2, *words)
        self.simulate("a", 4, "--resume")
        self.assert_same_run("a", "straight")

    def test_a_long_clip_takes_no_more_room_than_a_short_one(self) -> None:
        self.simulate("a.json", 0, "-o", "short")
        self.write("lift.gltf", lift(0.24, seconds=3600))
        self.simulate("a.json", 0, "-o", "long")
        sizes = [(self.folder / run / "scene.pleat").stat().st_size for run in ("short", "long")]
        self.assertAlmostEqual(sizes[0], sizes[1], delta=16)
