"""No command replaces or removes a file that is not its own run's."""

import json
import shutil

from tests.cli.harness import EXAMPLES, SMALL_RUN, SQUARE, ProgramTest


class OwnFiles(ProgramTest):
    def assert_refused(self, folder, words, *command):
        def contents():
            return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir()}
        before = contents()
        self.assertIn(words, self.pleat(*command, status=1).stderr)
        self.assertEqual(contents(), before)

    def scene_on(self, folder):
        scene = {"frames": 2, "colliders": [{"sequence": f"{folder}/frame_%04d.obj"}],
                 "cloths": [{"mesh": str(SQUARE), "transform": {"translate": [0, 0, 2]}}]}
        return self.write("scene.json", json.dumps(scene))

    def test_a_sequence_that_is_named_like_frames_is_kept(self):
        (self.folder / "anim").mkdir()
        for frame in range(3):
            shutil.copy(EXAMPLES / "meshes/cube.obj", self.folder / f"anim/frame_{frame:04d}.obj")
        scene = self.scene_on("anim")
        self.pleat("simulate", scene, "-o", "run")
        self.assert_refused("anim", "frame_0000.obj", "export", "run", "--obj", "anim")
        for flags in (), ("--overwrite",), ("--resume",):
            self.assert_refused("anim", "an OBJ sequence", "simulate", scene, "-o", "anim", *flags)

    def test_a_runs_own_frames_are_kept_once_they_are_an_input(self):
        self.pleat(*SMALL_RUN, "-o", "a", "--frames", 2, "--obj",
                   "--set", "cloths.0.remesh.mode=off")
        (self.folder / "link").symlink_to("a")
        scene = self.scene_on("link")
        self.assert_refused("a", "input of colliders.0",
                            "simulate", scene, "-o", "a", "--overwrite")

    def test_only_frames_that_are_as_they_were_written_are_overwritten(self):
        run = (*SMALL_RUN, "-o", "run", "--frames", 2, "--obj")
        self.pleat(*run)
        self.pleat(*run, "--overwrite", "--set", "cloths.0.material=silk")
        with (self.folder / "run/frame_0001.obj").open("a") as frame:
            frame.write("v 0 0 0\n")
        self.assert_refused("run", "frame_0001.obj", *run, "--overwrite")

    def test_a_foreign_frame_stops_a_resume(self):
        run = (*SMALL_RUN, "-o", "run", "--frames", 2)
        self.pleat(*run)
        (self.folder / "run/state_0002.pleat").unlink()
        shutil.copy(SQUARE, self.folder / "run/frame_0002.obj")
        self.assert_refused("run", "frame_0002.obj", *run, "--resume")

    def test_another_programs_report_is_kept(self):
        (self.folder / "out").mkdir()
        self.write("out/report.json", "{}")
        self.assert_refused("out", "report.json", *SMALL_RUN, "-o", "out", "--overwrite")

    def test_an_export_replaces_its_own_frames_and_no_other_runs(self):
        self.pleat(*SMALL_RUN, "-o", "run", "--frames", 2)
        for flags in (), ("--original-topology",), ():
            self.pleat("export", "run", "--obj", "objs", *flags)
        self.pleat(*SMALL_RUN, "-o", "silk", "--frames", 2, "--set", "cloths.0.material=silk")
        self.assert_refused("objs", "would be lost", "export", "silk", "--obj", "objs")
