import re
import shlex
import shutil

from tests.cli.harness import EXAMPLES, PROJECT
from tests.package.outside import BUILD, OutsideTest


class Installed(OutsideTest):
    def setUp(self) -> None:
        super().setUp()
        self.succeed("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved")
        self.library = next(self.prefix.glob("lib*/**/libpleat.so"))

    def test_the_library_exports_what_the_header_declares_and_no_more(self) -> None:
        header = (self.prefix / "include" / "pleat.h").read_text()
        declared = re.findall(r"^PLEAT_API .*\b(pleat_\w+)\(", header, re.MULTILINE)
        symbols = self.succeed("nm", "--dynamic", "--defined-only", "--just-symbols", self.library)
        self.assertIn("pleat_advance", declared)
        self.assertEqual(sorted(symbols.split()), sorted(declared))

    def test_the_library_has_a_version(self) -> None:
        self.assertRegex(self.succeed("objdump", "-p", self.library), r"SONAME +libpleat\.so\.0\n")

    def test_find_package_builds_the_example(self) -> None:
        self.assert_sheet_falls(self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.prefix}"))

    def test_pkg_config_builds_the_example(self) -> None:
        folder = self.library.parent.relative_to(self.folder)
        flags = self.succeed("pkg-config", "--cflags", "--libs", "pleat",
                             PKG_CONFIG_PATH=str(folder / "pkgconfig"))
        self.succeed("cc", EXAMPLES / "embed.c", *shlex.split(flags), "-o", "embed")
        self.assert_sheet_falls(self.folder / "embed", LD_LIBRARY_PATH=str(folder))

    def test_the_program_needs_no_other_file(self) -> None:
        program = shutil.move(self.prefix / "bin" / "pleat", self.folder)
        examples = shutil.move(self.prefix / "share/doc/pleat/examples", self.folder)
        shutil.rmtree(self.prefix)
        self.assertNotIn(bytes(PROJECT), (self.folder / "pleat").read_bytes())
        self.succeed(program, "simulate", f"{examples}/hang.json", "--frames", 2)
        self.succeed(program, "view", "hang", "-o", "hang.html")
        self.assertIn("<canvas", (self.folder / "hang.html").read_text())


class Packaged(OutsideTest):
    def test_the_debian_package_has_everything_and_names_its_libraries(self) -> None:
        self.succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("pleat_*.deb")
        contents = self.succeed("dpkg-deb", "--contents", package)
        for name in ("bin/pleat", "libpleat.so.0", "pleat.h", "pleat-config.cmake", "pleat.pc"):
            self.assertIn(name, contents)
        needs = self.succeed("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libjansson", needs)
        self.assertNotIn("opencl", needs)
