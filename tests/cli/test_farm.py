"""Runs as the jobs of a farm: started twice, killed, and started again."""

import contextlib
import os
import signal
import subprocess
import time

from tests.cli.harness import EXAMPLES, PROGRAM, SMALL_RUN, ProgramTest

JOBS = ["dress-denim", "dress-silk", "skirt-denim", "skirt-silk", "top-denim", "top-silk"]


class FarmTest(ProgramTest):
    def stamps(self) -> dict[str, tuple[int, int]]:
        return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns)
                for path in (self.folder / "run").iterdir()}

    def start_sweep(self, out: str) -> subprocess.Popen[bytes]:
        command = [str(EXAMPLES / "sweep"), out, "--frames", "2", "--device", "cpu",
                   "--set", 'cloths.0.remesh={"min_edge": 0.04}']
        return subprocess.Popen(command, cwd=self.folder, start_new_session=True,
                                env=os.environ | {"PLEAT": str(PROGRAM), "HOME": str(self.folder)})

    def test_a_sweep_that_is_stopped_and_run_again_equals_a_straight_one(self) -> None:
        self.assertEqual(self.start_sweep("straight").wait(), 0)
        runs = sorted(self.folder.glob("straight/*/state_0002.pleat"))
        self.assertEqual([run.parent.name for run in runs], JOBS)
        self.assertEqual(len({run.read_bytes() for run in runs}), len(JOBS))

        sweep = self.start_sweep("my sweep")
        while sweep.poll() is None and not any(self.folder.glob("my sweep/*/state_0000.pleat")):
            time.sleep(0.001)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(sweep.pid, signal.SIGHUP)  # on which GNU Parallel starts no more jobs
        sweep.wait()
        self.assertEqual(self.start_sweep("my sweep").wait(), 0)
        for job in JOBS:
            self.assert_same_run(f"my sweep/{job}", f"straight/{job}")

    def test_a_finished_job_that_is_run_again_touches_nothing(self) -> None:
        job = (*SMALL_RUN, "--frames", 3, "--obj", "--resume", "-o", "run")
        self.pleat(*job)
        before = self.stamps()
        self.pleat(*job, "--threads", 1)
        self.assertEqual(self.stamps(), before)
        self.write("run/report.json", "")
        self.pleat(*job)
        self.assertEqual(len(self.report("run")["frames"]), 3)

    def test_jobs_that_race_for_one_folder_leave_one_whole_run(self) -> None:
        job = (*SMALL_RUN, "--frames", 6, "--obj", "--resume", "--quiet", "-o")
        for racer in [self.launch(*job, "run") for _ in range(6)]:
            if racer.wait() != 0 and racer.stderr:
                self.assertIn("is locked", racer.stderr.read())
        self.pleat(*job, "straight")
        self.assert_same_run("run", "straight")
