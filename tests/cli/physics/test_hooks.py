"""Cloth that hangs by threads from pinned vertices which are in no face."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from tests.cli.physics.stage import StageTest, keys, sheet

TOP = list(range(72, 81, 2))


class HookTest(StageTest):
    def curtain(self, hooks: Any, threads: Sequence[Sequence[int]], size: float = 1) -> Any:
        """An upright, slightly wavy sheet of 81 nodes; the hooks come after them."""
        shape = sheet(size, size, 8, axes="xz")
        shape.positions[:, 1] = 0.01 * size * np.sin(25 * shape.positions[:, 0] / size + 1)
        name = self.mesh(shape)
        lines = ["v {} {} {}".format(*hook) for hook in hooks]
        lines += ["l " + " ".join(str(node + 1) for node in thread) for thread in threads]
        self.write(name, (self.folder / name).read_text() + "\n".join(lines))
        return {"mesh": name, "remesh": {"min_edge": 0.04 * size}, "sewing": {"time": 0.25},
                "pins": [{"nodes": list(range(81, 81 + len(hooks)))}]}

    def on_rail(self, size: float = 1) -> tuple[Any, Any]:
        hooks = np.array([(x, 0, 0.6) for x in np.linspace(-0.4, 0.4, 5)]) * size
        return self.curtain(hooks, list(zip(TOP, range(81, 86))), size), hooks

    def test_a_curtain_is_drawn_up_to_its_hooks_and_hangs_there(self) -> None:
        for size, change in ((1, {}),
                             (0.05, {"remesh": {"mode": "off"}, "material": {"bend": 1e-8}}),
                             (3, {"material": {"density": 2, "stretch": 4000}}),
                             (1, {"remesh": {"mode": "static", "min_edge": 0.08}}),
                             (1, {"rest": "uv", "contact_weights": [1] * 86, "detail": [0] * 86}),
                             (1, {"pins": [], "pin_weights": [0] * 81 + [1, 1, 0.5, 1, 1]})):
            with self.subTest(size=size, change=change):
                curtain, hooks = self.on_rail(size)
                self.assertEqual(self.simulate(frames=36, cloths=[curtain | change]), set())
                nodes = self.input_nodes(36)
                np.testing.assert_allclose(nodes[81:], hooks, atol=1e-8)
                np.testing.assert_allclose(nodes[TOP], hooks, atol=0.002 * size)
                self.assertAlmostEqual(nodes[:, 2].min() / size, -0.4, delta=0.06)
                info = json.loads(self.pleat("info", "run/frame_0036.obj", "--json").stdout)
                self.assertEqual((info["threads"], info["problems"].pop("unused_nodes")), (5, 5))
                self.assertFalse(any(info["problems"].values()))

    def test_keyed_hooks_carry_it_and_the_run_resumes_exports_and_shows(self) -> None:
        curtain, hooks = self.on_rail()
        curtain["pins"][0]["keys"] = keys({0: (0, 0, 0), 0.5: (0, 0.5, 0.2)})
        curtain["material"] = {"tear_strain": 0.5}
        self.simulate(frames=14, cloths=[curtain])
        nodes = self.input_nodes(14)
        np.testing.assert_allclose(nodes[81:], hooks + (0, 0.5, 0.2), atol=1e-8)
        np.testing.assert_allclose(nodes[TOP], nodes[81:], atol=0.002)
        self.assertEqual(self.report("run")["frames"][-1]["islands"], 1)
        for frames in (3, 14):
            self.pleat("simulate", "run.json", "-o", "resumed", "--obj", "--device", "cpu",
                       "--threads", 1, "--frames", frames, "--resume")
        self.assert_same_run("resumed", "run")
        self.pleat("export", "run", "--usd", "run.usda", "--obj", "frames")
        self.assertEqual((self.folder / "frames/frame_0014.obj").read_text(),
                         (self.folder / "run/frame_0014.obj").read_text())
        self.pleat("view", "run", "-o", "run.html")

    def test_one_hook_holds_two_threads_and_sews_nothing_between_them(self) -> None:
        curtain = self.curtain([(0, 0, 0.6), (0.1, 0, 0.55)], [(75, 81), (81, 82, 77)])
        curtain["pins"] = [{"box": [[-1, -1, 0.59], [1, 1, 1]]}]
        self.simulate(frames=18, cloths=[curtain])
        np.testing.assert_allclose(self.input_nodes(18)[[75, 77]], [(0, 0, 0.6)] * 2, atol=0.005)
        self.assertEqual(json.loads(self.pleat("info", "run", "--json").stdout)["threads"], 2)

    def test_a_hook_that_lets_go_holds_nothing(self) -> None:
        curtain, hooks = self.on_rail()
        curtain["pins"][0]["until"] = 0.52
        self.simulate(frames=24, cloths=[curtain], air_density=0)
        np.testing.assert_allclose(self.input_nodes(12)[TOP], hooks, atol=0.002)
        nodes = self.input_nodes(24)
        np.testing.assert_allclose(nodes[81:], hooks, atol=1e-8)
        self.assertAlmostEqual(0.6 - nodes[TOP, 2].mean(), 9.81 / 2 * 0.48**2, delta=0.1)

    def test_a_loose_end_without_a_pin_is_left_out(self) -> None:
        curtain, hooks = self.on_rail()
        curtain["pins"] = [{"nodes": [81, 85]}]
        self.assertEqual(self.simulate(frames=1, cloths=[curtain]),
                         {"unused_nodes", "useless_threads"})
        self.assertEqual(json.loads(self.pleat("info", "run", "--json").stdout)["threads"], 2)

    def test_the_remesh_command_keeps_what_a_scene_may_pin(self) -> None:
        curtain, hooks = self.on_rail()
        done = self.pleat("remesh", curtain["mesh"], "-o", "fine.obj", "--edge", 0.07)
        self.assertNotIn("warning", done.stderr)
        curtain |= {"mesh": "fine.obj", "pins": [{"box": [[-1, -1, 0.59], [1, 1, 1]]}]}
        self.assertEqual(self.simulate(frames=12, cloths=[curtain]), set())
        self.assertAlmostEqual(self.frame(12).positions[:, 2].min(), -0.4, delta=0.06)
