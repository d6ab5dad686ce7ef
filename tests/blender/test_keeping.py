"""Only Bake and Free remove a bake."""

import shutil
from pathlib import Path

import bpy

from tests.blender.harness import (BlenderTest, add_cloth, bake, contents, curtain, messages, play,
                                   points_at, session)


def save(path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def cache() -> Path:
    return Path(session().simulation.folder)


class OneChosenFolder(BlenderTest):
    def begin_file(self, name: str) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.pleat.cache_folder = str(self.folder / "caches")
        curtain()
        save(self.folder / name)

    def setUp(self) -> None:
        super().setUp()
        self.begin_file("shot.blend")
        bake(3)
        self.first, self.kept = cache(), contents(cache())

    def test_an_unrelated_file_has_its_own_cache(self) -> None:
        self.begin_file("other.blend")
        bake(2)
        self.assertEqual(contents(self.first), self.kept)
        self.assertEqual(cache(), self.folder / "caches/other_pleat/Scene")

    def test_save_as_parts_the_caches(self) -> None:
        save(self.folder / "other.blend")
        self.assertEqual(contents(cache()), self.kept)
        bpy.context.object.pleat.cloth.pressure = 1
        bake(2)
        self.assertEqual(contents(self.first), self.kept)

    def test_a_file_of_the_same_name_has_its_own_cache(self) -> None:
        self.begin_file("elsewhere/shot.blend")
        bake(2)
        self.assertEqual(contents(self.first), self.kept)
        self.assertEqual(cache(), self.folder / "caches/shot_pleat_2/Scene")

    def test_a_copy_shares_the_bake_until_it_is_saved_with_a_change(self) -> None:
        save(self.folder / "shot.blend")
        (self.folder / "farm").mkdir()
        copy = shutil.copy(self.folder / "shot.blend", self.folder / "farm")
        bpy.ops.wm.open_mainfile(filepath=str(copy))
        self.assertEqual(cache(), self.first)
        bpy.data.objects["Grid"].pleat.cloth.pressure = 1
        save(Path(copy))
        bake(2)
        self.assertEqual(contents(self.first), self.kept)

    def test_a_file_that_has_moved_keeps_its_bake(self) -> None:
        save(self.folder / "shot.blend")
        (self.folder / "new").mkdir()
        moved = (self.folder / "shot.blend").rename(self.folder / "new/shot.blend")
        bpy.ops.wm.open_mainfile(filepath=str(moved))
        self.assertEqual(cache(), self.first)

    def test_a_bake_that_has_no_owner_is_left_by_a_file_of_the_same_name(self) -> None:
        (self.first.parent / "owner").unlink()
        self.begin_file("elsewhere/shot.blend")
        play(3)
        self.assertEqual(contents(self.first), self.kept)
        self.assertIn("holds another bake", messages())


class UnusableBake(BlenderTest):
    def setUp(self) -> None:
        super().setUp()
        self.sheet = curtain()
        bake(3)
        self.expected = points_at(self.sheet, 3)
        save(self.folder / "shot.blend")

    def assert_kept_with(self, words: str) -> None:
        """The file is opened again, and played."""
        kept = contents(cache())
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
        play(4)
        play(1)
        self.assertEqual(contents(cache()), kept)
        self.assertIn(words, messages())

    def assert_bakes_again(self) -> None:
        bake(3)
        self.assert_close(points_at(bpy.data.objects["Grid"], 3), self.expected, 0)
        self.assertEqual(messages(), "")

    def test_it_outlives_its_modifier_and_undo_brings_it_back(self) -> None:
        kept = contents(cache())
        bpy.ops.ed.undo_push()
        self.sheet.modifiers.clear()
        add_cloth(self.sheet)
        bpy.ops.ed.undo_push()
        play(3)
        self.assertIn("holds another bake", messages())
        bpy.ops.ed.undo()
        self.assert_close(points_at(bpy.data.objects["Grid"], 3), self.expected, 0)
        self.assertEqual((contents(cache()), messages()), (kept, ""))

    def test_a_journal_that_is_newer_or_damaged(self) -> None:
        journal = cache() / "blender.jsonl"
        for text in (journal.read_text().replace('"version": 1', '"version": 99'), "{", ""):
            with self.subTest(text[:20]):
                journal.write_text(text)
                self.assert_kept_with("damaged, or from a newer version")
                self.assertIn("from a newer version", self.printed.getvalue())
                self.assert_bakes_again()

    def test_a_cache_that_the_library_refuses(self) -> None:
        (cache() / "scene.pleat").write_text("{")
        self.assert_kept_with("scene.pleat")
        bpy.ops.pleat.free_cache()
        self.assert_bakes_again()
