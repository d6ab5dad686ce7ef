"""Whatever a user does, and in whatever order, a frame is what a fresh simulation gives."""

import random
from collections.abc import Callable

import bpy
from bpy.types import Object

from tests.blender.harness import (BlenderTest, activate, ball, collide, curtain, key, points,
                                   session)

SEEDS = 2
STEPS = 40
LAST_FRAME = 5
MOST_SHEETS = 2


def sheets() -> list[Object]:
    return [each for each in bpy.context.scene.objects if "Pleat Cloth" in each.modifiers]


def toggle_modifier(owner: Object, kind: str, is_above: bool) -> None:
    if kind in owner.modifiers:
        owner.modifiers.remove(owner.modifiers[kind])
    elif owner.modifiers.new(kind, kind) and is_above:
        bpy.ops.object.modifier_move_to_index(modifier=kind, index=0)


def duplicate_or_delete(dice: random.Random) -> None:
    if len(sheets()) < MOST_SHEETS:
        bpy.ops.object.duplicate(linked=dice.random() < 0.5)
        bpy.context.object.location.x += 2
    else:
        bpy.ops.object.delete()


def edit_mesh() -> None:
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(0, 0.01, 0))
    bpy.ops.object.mode_set(mode="OBJECT")


class RandomUse(BlenderTest):
    def save_and_open(self) -> None:
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / f"{self.dice.randrange(2)}.blend"))
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
        bpy.ops.ed.undo_push()

    def actions(self, sheet: Object) -> list[Callable[[], object]]:
        dice, scene, sphere = self.dice, bpy.context.scene, bpy.data.objects["Icosphere"]
        return [
            lambda: setattr(sheet.pleat.cloth, "fabric", dice.choice(["silk", "denim"])),
            lambda: setattr(sheet.pleat.cloth, "remesh_mode", dice.choice(["off", "dynamic"])),
            lambda: setattr(sheet.pleat.cloth, "keep_topology", dice.random() < 0.5),
            lambda: setattr(sheet, "name", str(dice.random())),
            lambda: setattr(scene, "gravity", (0, 0, -dice.uniform(5, 15))),
            lambda: setattr(sphere, "scale", [dice.uniform(0.8, 1.2)] * 3),
            lambda: setattr(sphere, "hide_viewport", not sphere.hide_viewport),
            lambda: key(sphere, "location", {dice.randint(1, 9): (dice.random() / 9, 0, -0.17)}),
            lambda: sheet.vertex_groups[0].add([dice.randrange(25)], dice.random(), "REPLACE"),
            lambda: toggle_modifier(sheet, "SUBSURF", True),
            lambda: toggle_modifier(sheet, "SOLIDIFY", False),
            lambda: duplicate_or_delete(dice),
            lambda: bpy.ops.ed.undo.poll() and bpy.ops.ed.undo(),
            edit_mesh,
            self.save_and_open,
        ]

    def test_a_frame_never_depends_on_the_past(self) -> None:
        for seed in range(SEEDS):
            self.dice = random.Random(seed)
            bpy.ops.wm.read_homefile(use_empty=True)
            collide(ball(0.1, location=(0, 0, -0.17)))
            curtain(min_edge=0.15)
            bpy.ops.ed.undo_push()
            for step in range(STEPS):
                with self.subTest(seed=seed, step=step):
                    self.take_step()

    def take_step(self) -> None:
        self.dice.choice(self.actions(activate(self.dice.choice(sheets()))))()
        bpy.context.view_layer.update()
        if self.dice.random() < 0.8:
            bpy.ops.ed.undo_push()
        frame = self.dice.randint(1, LAST_FRAME)
        bpy.context.scene.frame_set(frame)
        self.assertIsNone(session().error)
        shown = [points(each) for each in sheets()]
        session().forget()
        bpy.ops.pleat.free_cache()
        bpy.context.scene.frame_set(frame)
        for sheet, before in zip(sheets(), shown):
            self.assert_close(points(sheet), before, 0)
        for _ in range(2):
            bpy.context.scene.frame_set(self.dice.randint(1, LAST_FRAME))
