"""The binding that the package and the add-on share, against pleat.h."""

import ctypes
import re
import unittest
from unittest import mock

from pleat_cloth import library
from tests.cli.harness import PROGRAM, PROJECT, ProgramTest

HEADER = re.sub(r"/\*.*?\*/", "", (PROJECT / "modifier/pleat.h").read_text(), flags=re.DOTALL)
VALUES = {"void": None, "size_t": ctypes.c_size_t, "double": ctypes.c_double,
          **dict.fromkeys(("int", "PleatStatus", "PleatDoubles", "PleatInts"), ctypes.c_int)}


def enumeration(name):
    body = re.search(rf"enum {name} {{(.*?)}}", HEADER, re.DOTALL)[1]
    return {key: int(value) for key, value in re.findall(r"PLEAT_(\w+) = (\d+)", body)}


def c_type(declaration):
    base, stars = re.match(r"\s*(?:const )?(\w+) ?(\**)", declaration).groups()
    if not stars:
        return VALUES[base]
    if base == "size_t":
        return ctypes.POINTER(ctypes.c_size_t)
    pointer = ctypes.c_char_p if base == "char" else ctypes.c_void_p
    return ctypes.POINTER(pointer) if stars == "**" else pointer


def signature(result, parameters):
    return [c_type(result), *(c_type(each) for each in parameters.split(",") if each != "void")]


class Header(unittest.TestCase):
    def test_every_function_is_bound_with_its_types(self):
        found = re.findall(r"^PLEAT_API (.*?)pleat_(\w+)\(([^)]*)\)", HEADER, re.MULTILINE)
        declared = {name: signature(result, parameters) for result, name, parameters in found}
        self.assertEqual(library.FUNCTIONS, declared)

    def test_the_progress_callback(self):
        declared = signature(*re.search(r"typedef (\w+) PleatProgress\((.*)\)", HEADER).groups())
        self.assertIs(library.Progress, ctypes.CFUNCTYPE(*declared))

    def test_every_array_has_its_number(self):
        for arrays in (library.Doubles, library.Ints):
            self.assertEqual({each.name: each.value for each in arrays},
                             enumeration(f"Pleat{arrays.__name__}"))

    def test_every_status_has_its_exception(self):
        names = {"IO": "File"}
        expected = {value: names.get(name, name.title().replace("_", "")) + "Error"
                    for name, value in enumeration("PleatStatus").items() if value}
        self.assertEqual({key: each.__name__ for key, each in library.ERRORS.items()}, expected)


class Loading(ProgramTest):
    def refusal(self, system="linux", machine="x86_64", package="pleat"):
        with (mock.patch("sys.platform", system),
              mock.patch("platform.machine", return_value=machine),
              mock.patch("sysconfig.get_platform", return_value=machine),
              mock.patch.object(library, "__package__", package),
              self.assertRaises(library.PleatError) as caught):
            library.open_library(self.folder)
        return str(caught.exception)

    def test_a_missing_library_names_this_platforms_zip(self):
        for system, machine, file, name in (("linux", "x86_64", "libpleat.so", "linux-x64"),
                                            ("win32", "win-amd64", "pleat.dll", "windows-x64"),
                                            ("darwin", "arm64", "libpleat.dylib", "macos-arm64")):
            self.assertIn(f"{file} is missing. Fetch pleat-blender-{name}.zip",
                          self.refusal(system, machine))

    def test_another_platforms_zip(self):
        self.write("pleat.dll", "MZ")
        self.assertIn("is for windows. Fetch pleat-blender-linux-x64.zip", self.refusal())

    def test_a_processor_that_has_no_zip(self):
        self.write("libpleat.dylib", "for another processor")
        message = self.refusal("darwin", "x86_64")
        self.assertIn("no zip for this processor (macos-x64)", message)
        self.assertIn("pleat-blender-macos-arm64.zip", message)

    def test_a_library_that_does_not_load(self):
        self.write("libpleat.so", "damaged")
        self.assertRegex(self.refusal(), "cannot be loaded. Fetch pleat-blender-linux-x64.zip.*"
                                         "The system says: .*libpleat.so")

    def test_the_package_names_a_wheel(self):
        self.assertIn("a wheel for linux-x64", self.refusal(package="pleat_cloth"))

    def test_a_library_that_lacks_a_function(self):
        (self.folder / "libpleat.so").symlink_to(PROGRAM.with_name("libpleat.so"))
        library.open_library(self.folder)
        with mock.patch.dict(library.FUNCTIONS, newer=[None]):
            self.assertRegex(self.refusal(), "Fetch pleat-blender-linux-x64.zip.*pleat_newer")
