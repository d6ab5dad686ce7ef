"""A finished frame is never lost, redone, or mixed with those of another run."""

import json
import random
import resource
import shutil
import signal
import subprocess
import time

from tests.cli.harness import PROJECT, SMALL_RUN, SQUARE, ProgramTest

RUN = (*SMALL_RUN, "--obj", "--threads", 1)


class ResumeTest(ProgramTest):
    def stamps(self, run: str, pattern: str = "*_[0-9]*") -> dict[str, tuple[int, int]]:
        """A file that is written again is a new file."""
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns)
                for path in (self.folder / run).glob(pattern) if not path.name.startswith(".")}

    def wait_for_frame(self, process: subprocess.Popen[str], run: str, frame: int) -> None:
        while process.poll() is None and not (self.folder / run / f"frame_{frame:04}.obj").exists():
            time.sleep(0.0005)

    def test_a_run_killed_at_random_moments_equals_a_straight_one(self) -> None:
        run = (*RUN, "--frames", 100, "--resume")
        self.pleat(*run, "-o", "straight")
        frame_seconds = self.report("straight")["seconds"]["total"] / 100
        chance = random.Random(1)
        finished: dict[str, tuple[int, int]] = {}
        for frame in sorted(chance.sample(range(90), 10)):
            process = self.launch(*run, "-o", "killed")
            self.wait_for_frame(process, "killed", frame)
            time.sleep(chance.uniform(0, 2 * frame_seconds))
            process.kill()
            process.wait()
            finished = self.stamps("killed") | finished
        self.pleat(*run, "-o", "killed")
        self.assert_same_run("killed", "straight")
        self.assertLessEqual(finished.items(), self.stamps("killed").items())
        self.assertTrue(all(row["seconds"] > 0 for row in self.report("killed")["frames"]))

    def test_ctrl_c_ends_cleanly_and_a_second_writer_is_refused(self) -> None:
        process = self.launch(*RUN, "--frames", 100000, "-o", "run")
        self.wait_for_frame(process, "run", 2)
        process.send_signal(signal.SIGSTOP)
        for flag in ("--resume", "--overwrite"):
            self.assertIn("is locked", self.pleat(*RUN, "-o", "run", flag, status=1).stderr)
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(process.wait(), 130)
        frames = len(self.report("run")["frames"])
        self.assertEqual(len(self.stamps("run", "frame_*")), frames + 1)
        self.pleat(*RUN, "--frames", frames + 2, "-o", "run", "--resume")
        self.pleat(*RUN, "--frames", frames + 2, "-o", "straight")
        self.assert_same_run("run", "straight")

    def test_an_earlier_run_is_kept_unless_overwritten_and_other_files_always(self) -> None:
        self.pleat(*RUN, "--frames", 4, "-o", "run")
        others = [self.write(f"run/{name}", "mine") for name in ("notes.txt", "frame_1.obj")]
        before = self.stamps("run", "*")
        other = (*SMALL_RUN, "--frames", 2, "--set", "wind=[1,0,0]")
        self.assertIn("--resume", self.pleat(*other, "-o", "run", status=1).stderr)
        self.assertIn("wind was [0, 0, 0] and is now [1, 0, 0]",
                      self.pleat(*other, "-o", "run", "--resume", status=1).stderr)
        self.pleat(*other, "-o", "run", "--overwrite", "--set", "fps=0", status=1)
        self.assertEqual(self.stamps("run", "*"), before)

        self.pleat(*other, "-o", "run", "--overwrite")
        self.pleat(*other, "-o", "straight")
        for name in others:
            (self.folder / name).unlink()
        self.assert_same_run("run", "straight")

    def test_obj_frames_without_a_cache_are_an_earlier_run_too(self) -> None:
        (self.folder / "run").mkdir()
        frame = self.write("run/frame_0000.obj", "mine")
        self.pleat(*RUN, "-o", "run", status=1)
        self.pleat(*RUN, "-o", "run", "--resume", status=1)
        self.assertEqual((self.folder / frame).read_text(), "mine")

    def test_the_directory_is_enough_once_the_scenes_files_are_gone(self) -> None:
        shutil.copy(SQUARE, self.folder / "a.obj")
        cloth = {"mesh": "a.obj", "pins": [{"nodes": [0, 4]}], "remesh": {"min_edge": 0.05}}
        scene = self.write("a.json", json.dumps({"cloths": [cloth]}))
        self.pleat("simulate", scene, "--frames", 6, "-o", "straight", "--obj")
        self.pleat("simulate", scene, "--frames", 3)
        times = [row["seconds"] for row in self.report("a")["frames"]]
        self.write("a.obj", SQUARE.read_text().replace("v 0 0 0", "v 0 0 0.01"))
        self.assertIn("cloths.0.mesh has other vertices",
                      self.pleat("simulate", scene, "--resume", status=1).stderr)
        (self.folder / "a.obj").unlink()
        self.pleat("simulate", "a", "--resume", "--frames", 6, "--obj")
        self.assert_same_run("a", "straight")
        self.assertEqual([row["seconds"] for row in self.report("a")["frames"][:3]], times)

    def test_only_cut_damaged_and_missing_files_are_made_again(self) -> None:
        self.pleat(*RUN, "--frames", 8, "-o", "straight")
        run = shutil.copytree(self.folder / "straight", self.folder / "run")
        cut, damaged = run / "state_0008.pleat", run / "state_0002.pleat"
        cut.write_bytes(cut.read_bytes()[:100])
        damaged.write_bytes(damaged.read_bytes().replace(b"position", b"pOsition"))
        (run / "state_0005.pleat").unlink()
        self.assertIn("state_0008.pleat: is damaged: it is cut short",
                      self.pleat("info", cut, status=1).stderr)
        info = json.loads(self.pleat("info", run, "--json").stdout)
        self.assertEqual((info["frame"], info["problems"]["broken_frames"]), (7, [2, 5, 8]))
        (run / "scene.pleat").write_bytes(b"")
        self.pleat(*RUN, "--set", "fps=25", "-o", "run", "--resume", status=1)
        whole = self.stamps("run", "state_000[013467]*")
        done = self.pleat(*RUN, "--frames", 8, "-o", "run", "--resume")
        self.assertIn("state_0002.pleat: is damaged", done.stderr)
        self.assertEqual([warning["frame"] for warning in self.report("run")["warnings"]
                          if warning["code"] == "frame_remade"], [2, 5, 8])
        self.assert_same_run("run", "straight")
        self.assertEqual(self.stamps("run", "state_000[013467]*"), whole)

    def test_a_stored_scene_may_be_given_another_mesh(self) -> None:
        self.pleat(*RUN, "--frames", 0, "-o", "run")
        other = ("simulate", "run", "--set", f"cloths.0.mesh={PROJECT}/examples/meshes/flag.obj")
        self.assertIn("cloths.0.mesh has other vertices",
                      self.pleat(*other, "--resume", status=1).stderr)

    def test_a_frame_of_another_run_is_refused(self) -> None:
        self.pleat(*RUN, "--frames", 2, "-o", "run")
        self.pleat(*RUN, "--frames", 2, "-o", "other", "--set", "fps=25")
        shutil.copy(self.folder / "other/state_0001.pleat", self.folder / "run")
        self.assertIn("state_0001.pleat: is a frame of another scene",
                      self.pleat(*RUN, "-o", "run", "--resume", status=1).stderr)

    def test_a_full_disk_is_an_error_that_leaves_earlier_frames_whole(self) -> None:
        run = (*RUN, "--frames", 16)
        self.pleat(*run, "-o", "straight")
        sizes = [path.stat().st_size for path in sorted(self.folder.glob("straight/state_*"))]
        limit = max(sizes) - 1
        self.assertLess(sizes[0], limit)
        done = self.pleat(*run, "-o", "run", status=1,
                          before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        self.assertRegex(done.stderr, r"error: run/\S+: cannot write")
        kept = self.stamps("run")
        self.assertIn("state_0000.pleat", kept)
        for name in kept:
            self.assertEqual((self.folder / "run" / name).read_bytes(),
                             (self.folder / "straight" / name).read_bytes())
        self.pleat(*run, "-o", "run", "--resume")
        self.assert_same_run("run", "straight")

    def test_a_sequence_may_grow_but_not_change(self) -> None:
        def write_floor(frame: int, height: float) -> None:
            corners = "".join(f"v {x} {y} {height}\n" for x, y in ((-2, -2), (2, -2), (0, 3)))
            self.write(f"floor_{frame}.obj", corners + "f 1 2 3\n")

        for frame in range(7):
            write_floor(frame, 0.01 * frame - 0.05)
        cloth = {"mesh": str(SQUARE), "remesh": {"min_edge": 0.1}}
        scene = {"cloths": [cloth], "colliders": [{"sequence": "floor_%d.obj"}]}
        run = ("simulate", self.write("a.json", json.dumps(scene)), "--resume")
        self.pleat(*run, "--frames", 6, "-o", "straight")
        self.pleat(*run, "--frames", 3)
        self.assertIn("stored to frame 4 only",
                      self.pleat("simulate", "a", "--resume", "--frames", 6, status=1).stderr)
        self.pleat(*run, "--frames", 6)
        self.assert_same_run("a", "straight")
        write_floor(2, -1)
        self.assertIn("other frames in its sequence",
                      self.pleat(*run, "--frames", 6, status=1).stderr)

    def test_a_pattern_that_an_earlier_version_cut_goes_on_until_it_is_changed(self) -> None:
        fixture = shutil.copytree(PROJECT / "tests/scene/fixtures/cache_pattern", self.folder / "a")
        kept = self.stamps("a", "state_*.pleat")
        resume = ("simulate", "a/scene.json", "-o", "a", "--resume", "--frames", 3)
        self.pleat(*resume)
        self.assertLess(kept.items(), self.stamps("a", "state_*.pleat").items())
        pattern = fixture / "pattern.json"
        pattern.write_text(pattern.read_text().replace("[0, 30]", "[0, 31]"))
        self.assertIn("other vertices", self.pleat(*resume, status=1).stderr)

    def test_a_run_of_cache_version_1_goes_on(self) -> None:
        fixtures = PROJECT / "tests/scene/fixtures"
        run = shutil.copytree(fixtures / "cache_1", self.folder / "run")
        (run / "state_0002.pleat").unlink()
        kept = self.stamps("run", "*.pleat")
        self.pleat("simulate", fixtures / "scene_1/scene.json", "-o", "run", "--resume")
        self.assertEqual([row["frame"] for row in self.report("run")["frames"]], [1, 2])
        self.assertLess(kept.items(), self.stamps("run", "*.pleat").items())
