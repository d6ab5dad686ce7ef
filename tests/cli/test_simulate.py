"""What `simulate` writes and shows."""

import json
import os
import pty
import signal
import subprocess

from tests.cli.harness import PROGRAM, SMALL_RUN, SQUARE, ProgramTest, read_obj


class SimulateTest(ProgramTest):
    def test_a_run_is_named_after_its_scene_and_has_frames_and_a_report(self) -> None:
        done = self.pleat(*SMALL_RUN, "--frames", 5, "--obj", "--threads", 1, "--quiet")
        self.assertEqual(done.stdout + done.stderr, "")
        report = self.report("hang")
        self.assertEqual([report[key] for key in ("version", "device", "threads", "warnings")],
                         [1, "cpu", 1, []])
        self.assertGreater(report["peak_memory_mb"], 1)
        seconds = report["seconds"]
        parts = sum(seconds[key] for key in ("solve", "contact", "remesh", "output"))
        self.assertTrue(0 < parts <= seconds["total"], seconds)
        self.assertAlmostEqual(seconds["serial"], seconds["total"])
        self.assertEqual([row["frame"] for row in report["frames"]], [1, 2, 3, 4, 5])
        traffic = report["traffic"]
        self.assertGreater(traffic["launches"], sum(row["cg"] for row in report["frames"]))
        self.assertTrue(0 < traffic["bytes_read"] < traffic["bytes_written"], traffic)
        self.assertEqual(traffic["waits"], 0)
        self.assertEqual(len(list(self.folder.glob("hang/frame_*.obj"))), 6)
        for row in report["frames"]:
            mesh = read_obj(self.folder / "hang" / f"frame_{row['frame']:04}.obj")
            self.assertEqual(row["faces"], len(mesh.faces))
            self.assertIn([-0.5, -0.5, 0], mesh.positions)
            for key in ("steps", "newton", "cg", "kinetic_energy", "seconds"):
                self.assertGreater(row[key], 0)
        info = json.loads(self.pleat("info", "hang", "--json").stdout)
        self.assertEqual((info["frame"], info["nodes"]), (5, len(mesh.positions)))

    def test_each_cloth_is_an_object_and_warnings_reach_the_report(self) -> None:
        self.write("sewn.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nv 0 0 2\nv 1 0 2\nv 0 1 2\n"
                               "f 1 2 3\nf 4 5 6\nl 1 4\n")
        sewn = {"mesh": "sewn.obj", "pins": [{"box": [[5] * 3, [6] * 3]}]}
        scene = {"frames": 1, "cloths": [{"mesh": str(SQUARE)}, sewn]}
        done = self.pleat("simulate", self.write("two.json", json.dumps(scene)), "--obj")
        self.assertEqual(read_obj(self.folder / "two/frame_0001.obj").objects, 2)
        self.assertIn("\nl ", (self.folder / "two/frame_0001.obj").read_text())
        (warning,) = self.report("two")["warnings"]
        self.assertEqual((warning["code"], warning["frame"]), ("empty_pin_group", 0))
        self.assertEqual(len(warning["position"]), 3)
        self.assertIn(warning["message"], done.stderr)

    def test_any_thread_count_gives_the_same_bytes(self) -> None:
        for threads in (1, 2):
            self.pleat(*SMALL_RUN, "--set", "cloths.0.remesh.min_edge=0.01", "--frames", 16,
                       "--obj", "--threads", threads, "-o", threads)
        self.assert_same_run("1", "2")

    def test_a_terminal_gets_a_bar_with_the_time_left(self) -> None:
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen([PROGRAM, *map(str, SMALL_RUN), "--frames", "100000"],
                              cwd=self.folder, stderr=theirs, env={"TERM": "xterm"}) as process:
            os.close(theirs)
            shown = b""
            while b"left" not in shown:
                shown += os.read(ours, 1000)
            process.send_signal(signal.SIGINT)
        self.assertRegex(shown, rb"\r\[[#-]+\] frame \d+ of 100000, \d+ faces, \d+:\d\d left")
