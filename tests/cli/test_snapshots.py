"""Records with the program, and reads with Python's msgpack and the code in the docs."""

import json
import re
from pathlib import Path
from typing import Any

import msgpack

from tests.cli.harness import PROJECT, SQUARE, ProgramTest, Word

PANELS = Path(__file__).resolve().parent / "panels.obj"
DOCS = (PROJECT / "docs" / "snapshots.md").read_text(encoding="utf-8")
DOCUMENTED: dict[str, Any] = {}
exec(DOCS.split("```python")[1].split("```")[0], DOCUMENTED)


def as_obj(path: Path, step: int | None = None) -> list[str]:
    lists = DOCUMENTED["export"](DOCUMENTED["rebuild"](path, step))
    lines = [f"{key} " + " ".join(f"{x:.9g}" for x in p) for key in ("v", "vt") for p in lists[key]]
    lines += ["f " + " ".join(f"{v + 1}/{vt + 1}" for v, vt in face) for face in lists["f"]]
    return lines + [f"l {a + 1} {b + 1}" for a, b in lists["l"]]


def keys_in(value: object) -> set[str]:
    if isinstance(value, dict):
        return set(value) | keys_in(list(value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


class Snapshots(ProgramTest):
    def inspect(self, *words: Word) -> Any:
        return json.loads(self.pleat("inspect", *words, "--json").stdout)

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("steps/*.msgpack"))

    def remesh(self, *options: Word) -> list[str]:
        output = self.folder / "out.obj"
        self.pleat("remesh", PANELS, "-o", output, *options, "--snapshots", "steps")
        return output.read_text().splitlines()[1:]

    def simulate(self, *options: Word, status: int = 0) -> str:
        cloths = [
            {"mesh": str(PANELS), "remesh": {"mode": "off"}, "transform": {"translate": [0, 5, 0]}},
            {"mesh": str(SQUARE), "pins": [{"nodes": [0]}]},
        ]
        scene = self.folder / "scene.json"
        scene.write_text(json.dumps({"cloths": cloths}))
        run = ["-o", "run", "--device", "cpu", "--snapshots", "steps"]
        return self.pleat("simulate", scene, *run, *options, status=status).stderr

    def recorded(self) -> list[tuple[int, int]]:
        heads = [msgpack.unpackb(path.read_bytes()) for path in self.files()]
        return [(head["frame"], head["cloth"]) for head in heads]

    def test_the_last_step_is_the_output(self) -> None:
        for options in (["--edge", "0.2"], ["--min-edge", "0.05", "--max-edge", "0.3"]):
            output = self.remesh(*options)
            self.assertEqual(as_obj(self.files()[-1]), output)

    def test_a_long_remesh_goes_on_in_parts_that_join(self) -> None:
        output = self.remesh("--edge", "0.03")
        first, second = self.files()[:2]
        self.assertEqual(DOCUMENTED["rebuild"](first), DOCUMENTED["rebuild"](second, 0))
        self.assertTrue(msgpack.unpackb(second.read_bytes())["continues"])
        self.assertEqual(as_obj(self.files()[-1]), output)

    def test_recording_does_not_change_the_result(self) -> None:
        plain = self.folder / "plain.obj"
        self.pleat("remesh", PANELS, "-o", plain, "--edge", "0.2")
        self.assertEqual(self.remesh("--edge", "0.2"), plain.read_text().splitlines()[1:])

    def test_the_docs_name_every_key(self) -> None:
        self.remesh("--edge", "0.2")
        keys = keys_in(msgpack.unpackb(self.files()[0].read_bytes()))
        self.assertEqual(keys - set(re.findall(r"`(\w+)`", DOCS)), set())

    def test_inspect_agrees_with_python_at_any_step(self) -> None:
        self.remesh("--edge", "0.3")
        path = self.files()[0]
        for step in range(0, self.inspect(path)["steps"], 17):
            lists = DOCUMENTED["export"](DOCUMENTED["rebuild"](path, step))
            summary = self.inspect(path, "--step", step)
            self.assertTrue(summary["valid"])
            self.assertEqual(summary["faces"], len(lists["f"]))
            face = self.inspect(path, "--step", step, "--face", len(lists["f"]) - 1)
            self.assertEqual(list(zip(face["nodes"], face["verts"])), lists["f"][-1])
            index = face["nodes"][0]
            node = self.inspect(path, "--step", step, "--node", index)
            around = [i for i, corners in enumerate(lists["f"]) if index in dict(corners)]
            self.assertEqual(node["faces"], around)
            for shown, stored in zip(node["position"], lists["v"][index]):
                self.assertAlmostEqual(shown, stored, 12)

    def test_inspect_opens_a_broken_mesh_and_says_what_is_wrong(self) -> None:
        self.remesh("--edge", 2)
        path = self.files()[0]
        snapshot = msgpack.unpackb(path.read_bytes()) | {"steps": []}
        snapshot["mesh"]["faces"][2]["verts"][1] = [900, 3]
        path.write_bytes(msgpack.packb(snapshot))
        done = self.pleat("inspect", path)
        self.assertIn("BROKEN: face 2 (slot 2) refers to vert slot 900", done.stdout)
        self.assertIn("checksum", done.stderr)
        self.assertIn(f"{path.name}: its checksum", self.pleat("view", path.parent).stderr)
        verts = self.inspect(path, "--face", 2)["verts"]
        self.assertEqual(verts[1], {"slot": 900, "generation": 3})

    def test_inspect_refuses_what_is_not_there(self) -> None:
        self.remesh("--edge", 2)
        for option in ("--node", "--step"):
            self.assertIn("has no", self.pleat("inspect", "steps", option, 999, status=1).stderr)
        self.assertIn("is not a snapshot", self.pleat("inspect", PANELS, status=1).stderr)
        self.assertIn("holds no snapshots", self.pleat("inspect", self.folder, status=1).stderr)
        self.pleat("inspect", "steps", "--node", 0, "--face", 0, status=2)

    def test_a_run_records_each_cloth_in_the_chosen_frames(self) -> None:
        self.simulate("--frames", 5, "--snapshot-frames", "0,2-3,5-", "--obj")
        self.assertEqual(self.recorded(), [(f, c) for f in (0, 2, 3, 5) for c in (0, 1)])
        written = (self.folder / "run/frame_0003.obj").read_text().split("\no ")[1].splitlines()
        uvs = [line for line in as_obj(self.files()[5]) if line.startswith("vt")]
        self.assertEqual(uvs, [line for line in written if line.startswith("vt")])

    def test_twin_cloths_are_each_recorded_against_their_own_mesh(self) -> None:
        twins = [
            {
                "mesh": str(SQUARE),
                "rest": "uv",
                "pins": [{"nodes": [0]}],
                "transform": {"translate": [0, 0, away]},
            }
            for away in (0, 8)
        ]
        (self.folder / "scene.json").write_text(json.dumps({"cloths": twins}))
        run = ["-o", "run", "--device", "cpu", "--snapshots", "steps", "--obj"]
        self.pleat("simulate", "scene.json", *run, "--frames", 4)
        for path, (frame, cloth) in zip(self.files(), self.recorded()):
            written = (self.folder / f"run/frame_{frame:04}.obj").read_text().split("o cloth_")
            uvs = [line for line in written[1 + cloth].splitlines() if line.startswith("vt")]
            self.assertEqual([line for line in as_obj(path) if line.startswith("vt")], uvs)
            self.assertTrue(self.inspect(path)["valid"])

    def test_a_resumed_run_keeps_its_snapshots_and_a_new_one_replaces_them(self) -> None:
        self.simulate("--frames", 1)
        self.simulate("--frames", 2, "--resume")
        self.assertEqual(len(self.files()), 6)
        (self.folder / "steps/mine.txt").touch()
        self.assertIn("removed 6 snapshots", self.simulate("--frames", 0, "--overwrite"))
        self.assertEqual(self.recorded(), [(0, 0), (0, 1)])
        self.assertTrue((self.folder / "steps/mine.txt").exists())

    def test_a_bad_list_of_frames_is_refused(self) -> None:
        for frames in ("5-2", "1,", "a", "1.5", "-3"):
            self.assertIn("such as 0,5-9", self.simulate("--snapshot-frames", frames, status=2))
