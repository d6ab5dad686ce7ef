"""Signals and threads. The library's progress callback says when, so that nothing is timed."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from pleat_cloth import Simulation, library
from tests.cli.harness import ProgramTest
from tests.python.scenes import HANG, assert_same_frames, hang

PATIENCE = 60  # seconds


def signal_at(simulation, frames_done, number=signal.SIGINT):
    """Sends a signal once, from within a time step, which ends when the library has been told."""
    pleat, told = simulation._pleat, threading.Event()

    def interrupt(is_on=True):
        library.Pleat.interrupt(pleat, is_on)
        told.set()

    def watch(done):
        if done > frames_done and not told.is_set():
            os.kill(os.getpid(), number)
            told.wait(PATIENCE)

    pleat.interrupt = interrupt
    pleat.watch_progress(watch)


class Signals(ProgramTest):
    def test_ctrl_c_ends_a_frame_that_would_take_hours(self):
        settings = {"fps": 0.01, "solver.max_step": 2e-4, "cloths.0.remesh.mode": "static"}
        with self.assertRaises(KeyboardInterrupt):
            with Simulation(HANG, settings=settings, directory=self.folder / "run",
                            threads=1) as simulation:
                signal_at(simulation, 0)
                simulation.run()
        self.assertEqual((simulation.frame.number, self.report("run")["frames"]), (0, []))

    def test_the_run_goes_on_to_the_same_frames(self):
        # With a directory and two threads, the signal comes while the library runs ahead.
        for options in ({}, {"directory": self.folder, "threads": 2}):
            with self.subTest(options), hang(**options) as simulation:
                signal_at(simulation, 2)
                frames = []
                with self.assertRaises(KeyboardInterrupt):
                    frames.extend(simulation)
                self.assertEqual(simulation.frame.number, 2)
                assert_same_frames([*frames, *simulation], list(hang()))

    def test_any_handlers_exception_comes_through(self):
        earlier = signal.signal(signal.SIGTERM, mock.Mock(side_effect=SystemExit))
        self.addCleanup(signal.signal, signal.SIGTERM, earlier)
        with hang() as simulation:
            signal_at(simulation, 1, signal.SIGTERM)
            self.assertRaises(SystemExit, simulation.run)
            self.assertEqual(simulation.frame.number, 1)


class Threads(ProgramTest):
    def test_python_runs_while_the_library_waits(self):
        """It reads its scene from a pipe, which only a thread that has the GIL can fill."""
        os.mkfifo(pipe := self.folder / "scene.json")
        with ThreadPoolExecutor() as pool:
            job = pool.submit(Simulation, pipe)
            pipe.write_text(HANG.read_text().replace("meshes/", f"{HANG.parent}/meshes/"))
            self.assertEqual(job.result().last_frame, Simulation(HANG).last_frame)

    def test_simulations_on_threads_do_not_meet(self):
        with ThreadPoolExecutor(3) as pool:
            for frames in pool.map(lambda _: list(hang(threads=1)), range(3)):
                assert_same_frames(frames, list(hang()))
