"""The size of an exported scene."""

import json
import re
from unittest.mock import patch

import bpy
from bpy.types import Object

from tests.blender.harness import BlenderTest, add_cloth, grid, key, module, paint
from tests.cli.harness import PROJECT


def loosening_curtain() -> Object:
    """Its pins hold until frame 3, and are at half their weight from frame 5."""
    sheet = grid()
    paint(sheet, "Pin", lambda at: at.y > 0.49)
    mix = sheet.modifiers.new("Loosen", "VERTEX_WEIGHT_MIX")
    mix.vertex_group_a, mix.mix_set = "Pin", "A"
    key(mix, "mask_constant", {3: 0, 5: 0.5})
    return add_cloth(sheet)


class Weights(BlenderTest):
    def test_they_are_written_up_to_their_last_change(self) -> None:
        self.assert_exports_alike([loosening_curtain()], 8)
        (file,) = self.folder.glob("*.json")
        written = json.loads(file.read_text())["cloths"][0]["pin_weights"]
        self.assert_close([max(each) for each in written], [1, 1, 1, 0.75, 0.5])

    def test_a_scene_that_pleat_would_refuse_is_not_written(self) -> None:
        export, file = module("running.export"), self.folder / "scene.json"
        limit = re.search(r"JSON_FILE_BYTES_LIMIT = (\d+) << 20",
                          (PROJECT / "base/limits.h").read_text())
        self.assertEqual(export.MOST_SCENE_BYTES, limit and int(limit[1]) << 20)
        loosening_curtain()
        bpy.context.scene.frame_end = 8
        bpy.ops.pleat.export_scene(filepath=str(file))
        size = file.stat().st_size
        file.unlink()
        for most in (size - 1, 200):
            with patch.object(export, "MOST_SCENE_BYTES", most):
                with self.assertRaisesRegex(RuntimeError, "export fewer frames"):
                    bpy.ops.pleat.export_scene(filepath=str(file))
            self.assertFalse(file.exists())
