import shutil

from tests.cli.harness import PROJECT
from tests.package.outside import OutsideTest


class Fetched(OutsideTest):
    def publish(self) -> str:
        """A repository of the sources as they are now, committed or not."""
        unwanted = shutil.ignore_patterns(".git", "build", "build-*", "out", "node_modules")
        origin = self.folder / "origin"
        shutil.copytree(PROJECT, origin, ignore=unwanted)
        git = ("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.org")
        self.succeed(*git, "init", "--initial-branch=main")
        self.succeed(*git, "add", ".")
        self.succeed(*git, "commit", "--no-gpg-sign", "--message", "The sources")
        return origin.as_uri()

    def test_fetch_content_builds_the_example_with_clang_and_no_warning(self) -> None:
        program = self.build_consumer(f"-DPLEAT_URL={self.publish()}", "-DCMAKE_C_COMPILER=clang",
                                      "-DPLEAT_WERROR=ON")
        self.assert_sheet_falls(program)
        self.succeed("cmake", "--install", "built", "--prefix", "installed")
        self.assertFalse((self.folder / "installed").exists())
