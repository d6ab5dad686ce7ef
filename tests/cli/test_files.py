"""Files as people save and name them, and places that cannot be read or written."""

import json
import math
import os
import re
import shutil
import subprocess
from collections.abc import Callable

from tests.cli.harness import EXAMPLES, PROGRAM, SQUARE, ProgramTest, read_obj

SAVERS: dict[str, Callable[[str], bytes]] = {
    "clean": lambda text: text.encode(),
    "mark": lambda text: text.encode("utf-8-sig"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "tabs, no last line end": lambda text: text.replace(" ", "\t").rstrip().encode(),
}

SCENE = """// A sheet
{
 "$schema": "scene.schema.json",
 "cloths": [{"mesh": "a.obj", "material": "Silk", "remesh": {"mode": "OFF",},},], /* é */
 "frames": 1,
}
"""


class FileTest(ProgramTest):
    def last_frame(self, scene: str, *words: str) -> bytes:
        self.pleat("simulate", scene, "-o", "run", "--overwrite", "--obj", *words)
        return (self.folder / "run/frame_0001.obj").read_bytes()

    def warnings(self) -> dict[str, str]:
        return {each["code"]: each["message"] for each in self.report("run")["warnings"]}

    def write_square(self, scale: float, is_loose: bool = False) -> None:
        mesh = read_obj(SQUARE)
        if is_loose:
            nodes = [node for face in mesh.faces for node in face]
            mesh.positions = [[*mesh.positions[node][:2], 1.3e-5 * nodes[:corner].count(node)]
                              for corner, node in enumerate(nodes)]
            mesh.faces = [[first, first + 1, first + 2]
                          for first in range(0, len(mesh.positions), 3)]
        lines = [f"v {x * scale} {y * scale} {z * scale}" for x, y, z in mesh.positions]
        self.write("a.obj", "\n".join(lines + [f"f {a + 1} {b + 1} {c + 1}"
                                               for a, b, c in mesh.faces]))

    def test_however_files_are_saved_they_give_the_same_result(self) -> None:
        texts = {"a.json": SCENE, "a.obj": SQUARE.read_text(),
                 "b.JSON": (EXAMPLES / "patterns/dress.json").read_text()}
        results = {}
        for way, save in SAVERS.items():
            for name, text in texts.items():
                (self.folder / name).write_bytes(save(text))
            results[way] = (self.last_frame("a.json"), self.pleat("info", "b.JSON").stdout)
        self.assertEqual([way for way in results if results[way] != results["clean"]], [])

    def test_a_file_that_is_not_utf8_is_told_how_to_be_saved(self) -> None:
        for name, text, encoding, line in (("a.obj", SQUARE.read_text(), "utf-16", 1),
                                           ("a.obj", SQUARE.read_text(), "utf-16-be", 1),
                                           ("a.obj", SQUARE.read_text(), "utf-32", 1),
                                           ("a.obj", "v 0 0 0\nv\xa01 0 0\n", "latin-1", 2),
                                           ("a.obj", "v 0 0\xa00\n", "latin-1", 1),
                                           ("a.json", SCENE, "latin-1", 4)):
            (self.folder / name).write_bytes(text.encode(encoding))
            self.assertRegex(self.pleat("info", name, status=1).stderr,
                             f"{name}:{line}: .*save the file as UTF-8")

    def test_a_path_may_be_spelled_as_on_windows(self) -> None:
        shutil.copy(SQUARE, self.folder / "a.obj")
        clean = self.last_frame(self.write("a.json", SCENE))
        (self.folder / "Mes modèles").mkdir()
        shutil.copy(SQUARE, self.folder / "Mes modèles/Carré.OBJ")
        path = "cloths.0.mesh=.\\mes modèles\\carré.obj"
        self.assertEqual(self.last_frame("a.json", "--set", path), clean)
        shutil.copy(SQUARE, self.folder / "Mes modèles/CARRé.obj")
        self.assertIn("carré.obj: cannot read",
                      self.pleat("simulate", "a.json", "--set", path, status=1).stderr)

    def test_the_scale_that_a_warning_names_makes_metres(self) -> None:
        scene = self.write("a.json", SCENE)
        for units, name in ((100, "centimetres"), (1000, "millimetres")):
            self.write_square(units)
            self.last_frame(scene)
            advice = re.findall(rf'may be in {name}.*"transform": (\{{.*\}})',
                                self.warnings()["looks_too_large"])
            self.last_frame(scene, "--set", f"cloths.0.transform={advice[0]}")
            self.assertEqual(self.warnings(), {})
            self.assertAlmostEqual(json.loads(self.pleat("info", "run", "--json").stdout)["area"],
                                   1, places=3)

    def test_a_wide_floor_is_no_mistake_but_a_huge_ball_may_be(self) -> None:
        self.write_square(1)
        for mesh, codes in ((SQUARE, []), (EXAMPLES / "meshes/ball.obj", ["looks_too_large"])):
            collider = {"mesh": str(mesh), "transform": {"scale": 50, "translate": [0, 0, -60]}}
            self.last_frame(self.write("a.json", SCENE), "--set",
                            f"colliders.0={json.dumps(collider)}")
            self.assertEqual(list(self.warnings()), codes)

    def test_the_distance_that_a_warning_names_welds_triangles_that_nearly_touch(self) -> None:
        self.write_square(1, is_loose=True)
        scene = self.write("a.json", SCENE)
        self.last_frame(scene)
        distance = re.findall(r'"merge_distance": (\S+)', self.warnings()["loose_faces"])[0]
        self.last_frame(scene, "--set", f"cloths.0.merge_distance={distance}",
                        "--set", 'cloths.0.pins=[{"nodes": [95]}]')
        self.assertEqual(self.warnings(), {})
        welded = read_obj(self.folder / "run/frame_0001.obj")
        self.assertEqual((len(welded.positions), len(welded.faces)), (25, 32))
        pinned = read_obj(self.folder / "a.obj").positions[95]
        self.assertLess(min(math.dist(pinned, node) for node in welded.positions), float(distance))

        remesh = ("remesh", "a.obj", "-o", "b.obj", "--edge", 2)
        self.assertIn("--merge-distance", self.pleat(*remesh).stderr)
        self.pleat(*remesh, "--merge-distance", distance)
        self.assertEqual(len(read_obj(self.folder / "b.obj").faces), 2)

    def test_an_output_never_replaces_its_input(self) -> None:
        shutil.copy(SQUARE, self.folder / "a.obj")
        (self.folder / "link").symlink_to("a.obj")
        for words in (("remesh", "a.obj", "-o", "./a.obj", "--edge", "1"),
                      ("view", "a.obj", "-o", "link")):
            self.assertIn("is the input too", self.pleat(*words, status=1).stderr)
        self.assertEqual((self.folder / "a.obj").read_bytes(), SQUARE.read_bytes())

    def test_what_is_not_a_file_is_named_and_a_pipe_is_read(self) -> None:
        os.mkfifo(self.folder / "pipe.obj")
        (self.folder / "folder.obj").mkdir()
        for path, message in (("pipe.obj", "nothing writes to"), ("folder.obj", "is a folder"),
                              ("/dev/zero", "is a device")):
            self.assertIn(message, self.pleat("remesh", path, "-o", "a.obj", "--edge", 1,
                                              status=1).stderr)
        piped = subprocess.check_output([PROGRAM, "info", "/dev/stdin", "--json"],
                                        input=SQUARE.read_bytes())
        self.assertEqual(json.loads(piped)["faces"], 32)

    def test_a_full_disk_is_named(self) -> None:
        for words in (("remesh", str(SQUARE), "--edge", "1"), ("view", str(SQUARE))):
            self.assertIn("the disk is full",
                          self.pleat(*words, "-o", "/dev/full", status=1).stderr)
