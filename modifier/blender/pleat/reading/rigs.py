"""Armatures, and a way to see them part of the way from their rest pose."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

from bpy.types import Depsgraph, Object
from mathutils import Matrix

from .keyframes import with_influences

CHANNELS = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


def rigs_of(owner: Object) -> set[Object]:
    """Those that it follows through parents, modifiers and constraints."""
    return {each for each in with_influences([owner]) if each.type == "ARMATURE"}


class Poser:
    """It blends each bone against its parent, so limbs turn and keep their length."""

    def __init__(self, rigs: Iterable[Object], depsgraph: Depsgraph) -> None:
        self._depsgraph = depsgraph
        self._targets = []
        for rig in rigs:
            seen = rig.evaluated_get(depsgraph)
            self._targets += [(rig.pose.bones[bone.name], seen.convert_space(
                pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL"))
                for bone in seen.pose.bones]

    @contextmanager
    def borrow(self) -> Iterator[None]:
        """Puts every bone back afterwards, also one whose pose has no keyframe."""
        with ExitStack() as undo:
            undo.callback(self._depsgraph.update)
            for bone, _ in self._targets:
                for name in CHANNELS:
                    undo.callback(setattr, bone, name, tuple(getattr(bone, name)))
                # What they do is in the targets already.
                for constraint in bone.constraints:
                    undo.callback(setattr, constraint, "mute", constraint.mute)
                    constraint.mute = True
            yield

    def pose(self, share: float) -> None:
        """0 is the rest pose, and 1 the pose that it began with."""
        for bone, target in self._targets:
            bone.matrix_basis = Matrix.Identity(4).lerp(target, share)
        self._depsgraph.update()
