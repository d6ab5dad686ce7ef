"""Input past a limit is refused at once, and a face budget is kept."""

import json
import math
import resource

from tests.cli.harness import EXAMPLES, SMALL_RUN, SQUARE, ProgramTest, Word, read_obj

MEGABYTE = 1 << 20


def cap_memory_and_time() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (200 * MEGABYTE, 200 * MEGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


class LimitTest(ProgramTest):
    def assert_refused(self, message: str, *words: Word) -> None:
        with self.subTest(words=words):
            self.assertIn(message, self.pleat(*words, status=1, before=cap_memory_and_time).stderr)

    def test_a_file_that_is_too_large_is_not_read(self) -> None:
        for command, name, megabytes in (("info", "a.obj", 1024), ("info", "a.json", 32),
                                         ("simulate", "a.json", 32)):
            with open(self.folder / name, "wb") as file:
                file.truncate(megabytes * MEGABYTE + 1)
            self.assert_refused(f"larger than the limit of {megabytes} MB", command, name)

    def test_too_many_faces_are_counted_before_they_are_kept(self) -> None:
        polygon = "f" + " 1 2 3" * 334 + "\n"
        name = self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + polygon * 10001)
        self.assert_refused("a.obj:10004: has more than the limit of 10000000", "info", name)

    def test_a_pattern_is_measured_before_it_is_cut(self) -> None:
        panel = {"vertices": [[0, 0], [370, 0], [370, 370], [0, 370]],
                 "edges": [{"endpoints": [corner, (corner + 1) % 4]} for corner in range(4)]}
        for count, message in ((1000, "past the limit of 10000000"), (10001, "10000 panels")):
            pattern = {"pattern": {"panels": dict.fromkeys(range(count), panel)}}
            self.assert_refused(message, "info", self.write("a.json", json.dumps(pattern)))

    def test_json_may_not_nest_or_sprawl_without_end(self) -> None:
        for text, message in (("[" * 100000, "100 levels"), ('{"a":' * 101, "100 levels"),
                              ("[" + "[]," * 1000001 + "]", "1000000 of them")):
            for command in ("simulate", "info"):
                self.assert_refused(message, command, self.write("a.json", text))

    def test_numbers_that_ask_for_too_much_are_refused(self) -> None:
        for message, *changes in (
            ("from 0 to 1000000", "frames=1e9"),
            ("1000000 steps a frame", "fps=0.01", "solver.max_step=1e-7"),
            ("set max_faces", "cloths.0.remesh.min_edge=1e-7"),
            ("set max_faces", "cloths.0.remesh.min_edge=1e-4", "cloths.0.remesh.mode=static"),
            ("mesh's units", "cloths.0.transform.scale=1e5", "cloths.0.rest=shape"),
            ('{"scale": 0.01}', "cloths.0.transform.scale=100", "cloths.0.rest=shape"),
            ("is in metres", "cloths.0.material.thickness=2"),
            ("check its units", "cloths.0.transform.scale=1e6", "cloths.0.transform.translate="
                                "[1e6,0,0]"),
        ):
            self.assert_refused(message, *SMALL_RUN, *(f"--set={change}" for change in changes))
        for edge in ("1e-4", "1e-9,1000"):
            self.assert_refused("past the limit of 20000000", "remesh", SQUARE, "-o", "a.obj",
                                "--edge", edge)


class BudgetTest(ProgramTest):
    def face_counts(self, run: str) -> list[int]:
        report = self.report(run)
        return [row["faces"] for row in [report["start"], *report["frames"]]]

    def test_a_budget_takes_the_place_of_a_length_that_is_too_short(self) -> None:
        for lengths in (("--edge", "1e-6"), ("--min-edge", "1e-7", "--max-edge", "1e-6")):
            self.pleat("remesh", EXAMPLES / "meshes/ball.obj", "-o", "a.obj", *lengths,
                       "--max-faces", 400)
            mesh = read_obj(self.folder / "a.obj")
            self.assertTrue(300 < len(mesh.faces) <= 400, len(mesh.faces))
            sides = [math.dist(mesh.positions[face[side - 1]], mesh.positions[face[side]])
                     for face in mesh.faces for side in range(3)]
            self.assertLess(max(sides), 4 * min(sides))

    def test_moving_cloth_uses_its_budget_and_no_more_even_when_resumed(self) -> None:
        run = ("simulate", EXAMPLES / "flag.json", "--set", "cloths.0.remesh.max_faces=500",
               "--device", "cpu", "--resume")
        self.pleat(*run, "--frames", 12, "-o", "straight")
        counts = self.face_counts("straight")
        self.assertLessEqual(max(counts), 500)
        self.assertGreater(min(counts[4:]), 400)
        self.pleat(*run, "--frames", 6, "-o", "resumed")
        self.pleat(*run, "--frames", 12, "-o", "resumed")
        self.assert_same_run("resumed", "straight")

    def test_a_few_creases_cannot_take_the_whole_budget(self) -> None:
        self.pleat("simulate", EXAMPLES / "flag.json", "--frames", 8, "--obj", "-o", "run", "--set",
                   'cloths.0.remesh={"min_edge": 1e-7, "max_faces": 400}')
        mesh = read_obj(self.folder / "run/frame_0008.obj")
        lengths = sorted(max(math.dist(mesh.positions[face[side - 1]], mesh.positions[face[side]])
                             for side in range(3)) for face in mesh.faces)
        self.assertGreater(lengths[0], lengths[len(lengths) // 2] / 8)

    def test_cloth_at_rest_keeps_its_mesh(self) -> None:
        self.pleat(*SMALL_RUN, "--frames", 320, "-o", "run", "--set", "air_density=5", "--set",
                   'cloths.0.remesh={"min_edge": 0.02, "max_faces": 250}')
        counts = self.face_counts("run")
        changes = sum(abs(after - before) for before, after in zip(counts[-40:], counts[-39:]))
        self.assertLessEqual(changes, 6)
        self.assertTrue(200 < counts[-1] <= 250, counts[-1])

    def test_a_budget_that_does_not_bind_changes_nothing(self) -> None:
        self.pleat(*SMALL_RUN, "--frames", 8, "--obj", "-o", "free")
        self.pleat(*SMALL_RUN, "--frames", 8, "--obj", "-o", "bound", "--set",
                   "cloths.0.remesh.max_faces=100000")
        self.assertEqual((self.folder / "free/frame_0008.obj").read_bytes(),
                         (self.folder / "bound/frame_0008.obj").read_bytes())

    def test_a_budget_that_cannot_be_kept_is_a_warning(self) -> None:
        done = self.pleat("remesh", EXAMPLES / "meshes/cube.obj", "-o", "a.obj", "--edge", "0.1",
                          "--max-faces", 6)
        self.assertIn("max_faces is 6, but the mesh needs 12 faces", done.stderr)
