"""What differs between systems, on the program that PLEAT names. It runs on all three.

PLEAT_LINUX may name the Linux program, if this machine can run it.
"""

import json
import os
import shutil
import signal
import subprocess
import time
import unittest

from tests.cli.harness import COMMAND, EXAMPLES, PROJECT, SMALL_RUN, ProgramTest, read_obj

WARDROBE = "garde-robe d'été 布"
GARMENT = ("simulate", f"{WARDROBE}/robe légère.json", "--device", "cpu", "--obj")
FIXTURES = PROJECT / "tests" / "scene" / "fixtures"


class SystemTest(ProgramTest):
    def setUp(self):
        super().setUp()
        wardrobe = self.folder / WARDROBE
        wardrobe.mkdir()
        shutil.copy(EXAMPLES / "patterns" / "skirt.json", wardrobe / "jupe plissée.json")
        shutil.copy(EXAMPLES / "meshes" / "mannequin.obj", wardrobe / "Zoë.obj")
        (wardrobe / "robe légère.json").write_text(json.dumps({
            "gravity": [0, -9.81, 0],
            "cloths": [{"pattern": "jupe plissée.json", "remesh": {"min_edge": 0.04}}],
            "colliders": [{"mesh": "Zoë.obj", "friction": 0.5}]}))

    def wait_for_frame(self, process, run, frame):
        while not (self.folder / run / f"frame_{frame:04}.obj").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.001)

    def test_a_garment_is_sewn_and_a_killed_run_resumes_to_the_same_bytes(self):
        straight, killed = f"{WARDROBE}/d'un trait", f"{WARDROBE}/tuée"
        for frame in (1, 9, 17):
            process = self.launch(*GARMENT, "-o", killed, "--resume", "--frames", 100000)
            self.wait_for_frame(process, killed, frame)
            process.kill()
            process.wait()
        run = (*GARMENT, "--frames", len(list((self.folder / killed).glob("state_*"))) + 20)
        self.assertIn("already", self.pleat(*run, "-o", killed, "--resume").stderr)
        self.assertIn(straight, self.pleat(*run, "-o", straight, "--threads", 1).stderr)
        self.assert_same_run(killed, straight)
        self.assertIs(self.report(straight)["garments"][0]["dressed"], True)

    def test_a_second_writer_is_refused_and_ctrl_c_ends_the_first_cleanly(self):
        run = (*SMALL_RUN, "--obj", "--threads", "1", "-o", WARDROBE)
        process = subprocess.Popen(
            [*COMMAND, *run, "--quiet", "--frames", "100000"], cwd=self.folder,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0))
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.wait_for_frame(process, WARDROBE, 2)
        for flag in ("--resume", "--overwrite"):
            self.assertIn(f"{WARDROBE}: is locked", self.pleat(*run, flag, status=1).stderr)
        process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", signal.SIGINT))
        self.assertEqual(process.wait(), 130)
        self.assertGreaterEqual(len(self.report(WARDROBE)["frames"]), 2)
        self.assertEqual(list((self.folder / WARDROBE).glob(".*")), [])

    @unittest.skipUnless("PLEAT_LINUX" in os.environ, "there is no Linux program")
    def test_it_and_linux_go_on_with_each_others_runs(self):
        def on_linux(*words):
            subprocess.run([os.environ["PLEAT_LINUX"], *words], cwd=self.folder, check=True,
                           capture_output=True)

        def states():
            return {path.name: path.read_bytes() for path in (self.folder / "run").glob("state_*")}

        # The systems' sines differ in the last digit on this dress's arcs.
        dress = (*GARMENT, "-o", "run", "--set", "cloths.0.pattern=dress.json")
        shutil.copy(EXAMPLES / "patterns" / "dress.json", self.folder / WARDROBE)
        on_linux(*dress, "--frames", "3")
        for frames, resume in (("6", self.pleat), ("9", on_linux)):
            before = states()
            resume(*dress, "--frames", frames, "--resume")
            self.assertEqual(len(states()), len(before) + 3)
            self.assertLessEqual(before.items(), states().items())
        on_linux("export", "run", "--obj", "theirs", "--usd", "theirs.usda")
        self.pleat("export", "run", "--obj", "ours", "--usd", "ours.usda")
        for name in ("{}/frame_0002.obj", "{}/frame_0005.obj", "{}.usda"):
            ours, theirs = (self.folder / name.format(who) for who in ("ours", "theirs"))
            self.assertTrue(ours.read_bytes() == theirs.read_bytes(), name)

    def test_it_opens_a_run_that_a_release_wrote_on_linux(self):
        shutil.copytree(FIXTURES / "cache_1", self.folder / "run",
                        ignore=shutil.ignore_patterns("*.obj"))
        self.pleat("simulate", "run", "--resume", "--obj", "--device", "cpu")
        self.assertEqual(read_obj(self.folder / "run" / "frame_0002.obj"),
                         read_obj(FIXTURES / "cache_1" / "frame_0002.obj"))
        self.pleat("view", "run", "-o", f"{WARDROBE}/vue.html")
        self.assertIn(b"<canvas", (self.folder / WARDROBE / "vue.html").read_bytes())

    def test_output_is_utf_8_with_plain_line_ends(self):
        def raw(*words):
            return subprocess.run([*COMMAND, *words], cwd=self.folder, capture_output=True)

        self.assertRegex(raw("--version").stdout, rb"\Apleat [0-9.]+\n\Z")
        self.assertEqual(raw("info", "né 🧵.obj").stderr.decode(),
                         "pleat: error: né 🧵.obj: cannot read: No such file or directory\n")
