"""Arguments, help, exit statuses and bad input."""

import re
import shutil
import subprocess

from tests.cli.harness import EXAMPLES, PROGRAM, PROJECT, SMALL_RUN, SQUARE, ProgramTest, Word

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


class UsageTest(ProgramTest):
    def test_every_command_and_option_in_the_help_is_in_the_manual(self) -> None:
        manual = (PROJECT / "docs" / "commands.md").read_text()
        commands = re.findall(r"^  (\w+) ", self.pleat("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"simulate", "remesh", "info", "devices"}, set(commands))
        for command in commands:
            self.assertIn(f"pleat {command}", manual)
            for flag in re.findall(r"^  (-[\w-]+)", self.pleat(command, "--help").stdout, re.M):
                self.assertIn(flag, manual)

    def test_the_program_runs_away_from_its_build(self) -> None:
        copy = shutil.copy(PROGRAM, self.folder / "copy")
        self.assertRegex(subprocess.check_output([copy, "--version"], text=True),
                         r"^pleat \d+\.\d+\.\d+\n$")
        self.assertNotIn("libpleat", subprocess.check_output(["ldd", copy], text=True))

    def test_the_library_exports_just_what_its_header_declares(self) -> None:
        header = (PROJECT / "modifier" / "pleat.h").read_text()
        symbols = subprocess.check_output(
            ["nm", "-D", "--defined-only", PROGRAM.with_name("libpleat.so")], text=True)
        self.assertEqual({line.split()[-1] for line in symbols.splitlines()},
                         set(re.findall(r"^PLEAT_API .*?(\w+)\(", header, re.MULTILINE)))

    def test_devices_lists_the_cpu_first(self) -> None:
        self.assertRegex(self.pleat("devices").stdout, r"^cpu +\S")

    def check_refusals(self, status: int, cases: list[tuple[tuple[Word, ...], str]]) -> None:
        before = set(self.folder.iterdir())
        for words, message in cases:
            with self.subTest(words=words):
                done = self.pleat(*words, status=status)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
                self.assertEqual(set(self.folder.iterdir()), before)

    def test_wrong_usage_is_status_2(self) -> None:
        remesh = ("remesh", SQUARE, "-o", "out.obj")
        self.check_refusals(2, [
            ((), "Usage"),
            (("iron",), '"iron" is not a command'),
            (("simulate",), "needs SCENE"),
            ((*SMALL_RUN, "another.json"), "one argument too many"),
            ((*SMALL_RUN, "--frame", 3), "has no option --frame"),
            ((*SMALL_RUN, "--frames"), "--frames needs a value"),
            ((*SMALL_RUN, "-o", "--obj"), "-o needs a value"),
            ((*SMALL_RUN, "--frames=2.5"), "needs a whole number"),
            ((*SMALL_RUN, "--obj=no"), "takes no value"),
            ((*SMALL_RUN, "--set", "fps"), "needs PATH=JSON"),
            ((*SMALL_RUN, "--resume", "--overwrite"), "does not go with"),
            (("remesh", SQUARE, "--edge", 1), "needs -o OUT"),
            (remesh, "needs --edge"),
            ((*remesh, "--min-edge", 1), "both --min-edge and --max-edge"),
            ((*remesh, "--edge", 1, "--max-edge", 2), "does not go with"),
            ((*remesh, "--edge", "1,"), "needs a number"),
            ((*remesh, "--edge", "1,2,3"), "one length or two"),
        ])

    def test_a_value_that_no_input_could_make_right_is_wrong_usage(self) -> None:
        remesh = ("remesh", SQUARE, "-o", "out.obj")
        self.check_refusals(2, [
            ((*SMALL_RUN, "--frames", -1), "--frames needs a whole number, 0 or more"),
            ((*SMALL_RUN, "--frames", 1000001), "at most 1000000"),
            ((*SMALL_RUN, "--threads", -1), "--threads needs"),
            ((*SMALL_RUN, "--threads", 5000), "at most 1024"),
            ((*SMALL_RUN, "--device", "cuda"), "auto, cpu, opencl or opencl:N"),
            ((*SMALL_RUN, "--device", "opencl:x"), "auto, cpu, opencl or opencl:N"),
            ((*SMALL_RUN, "-o", ""), "-o needs text"),
            ((*SMALL_RUN, "--snapshot-frames", 1), "needs --snapshots"),
            ((*SMALL_RUN, "--snapshots", "a", "--snapshot-frames", "all"), "such as 0,5-9"),
            ((*remesh, "--edge", 0), "above 0"),
            ((*remesh, "--edge", "0,05"), "such as 0.05"),
            ((*remesh, "--min-edge", "0,05", "--max-edge", 1), "a point, not a comma"),
            ((*remesh, "--min-edge", 2, "--max-edge", 1), "is above --max-edge"),
            ((*remesh, "--min-edge", 1, "--max-edge", 2, "--max-angle", 181), "at most 180"),
            ((*remesh, "--edge", 1, "--min-aspect", 2), "at most 1"),
            ((*remesh, "--edge", 1, "--max-faces", 0), "1 or more"),
            (("inspect", "a.msgpack", "--node", -1), "0 or more"),
        ])

    def test_bad_input_is_status_1_names_its_cause_and_writes_nothing(self) -> None:
        out = ("-o", "out.obj")
        index = self.write("index.obj", TRIANGLE + "f 1 2 9\n")
        nan = self.write("nan.obj", TRIANGLE + "v 0 nan 0\nf 1 2 4\n")
        self.check_refusals(1, [
            (("simulate", "none.json"), "none.json: cannot read"),
            (("simulate", "."), "holds no run"),
            (("simulate", self.write("key.json", '{\n"frmes": 1}')), 'key.json:2: frmes'),
            (("simulate", self.write("a.json", '{"cloths": [{"mesh": "nan.obj"}]}')), "nan.obj:4:"),
            (("simulate", self.write("b.json", '{"\\u001b[2J": 1}')), "b.json:1: ?[2J"),
            ((*SMALL_RUN, "--device", "opencl:99"), "opencl:99"),
            ((*SMALL_RUN, "--set", "cloths.3.rest=uv"), "cloths is a list of 1"),
            ((*SMALL_RUN, "--set", "gravity.2=0"), "set all of it: gravity=[...]"),
            (("simulate", self.write("list.json", "[]"), "--frames", 1), "list.json:1: must be"),
            ((*SMALL_RUN, "--set", "cloths.0.remesh.min_edge=1"), "is above max_edge"),
            ((*SMALL_RUN, "--set", "cloths.0.material.tear_strain=-1"), "must be from"),
            ((*SMALL_RUN, "-o", index), "index.obj"),
            (("remesh", index, *out, "--edge", 1), "index.obj:4:"),
            (("remesh", nan, *out, "--edge", 1), "nan.obj:4:"),
            (("remesh", SQUARE, *out, "--edge", "1e-5"), "faces"),
            (("remesh", SQUARE, "-o", "none/out.obj", "--edge", 1), "none/out.obj: cannot write"),
            (("remesh", EXAMPLES / "meshes/cube.obj", *out, "--edge", "1,2"), "has no UVs"),
            (("fill", SQUARE, "-o", "out.msh", "--edge", 1), "encloses nothing"),
            (("info", "none.obj"), "none.obj: cannot read"),
            (("info", self.write("empty.obj", "")), "holds no surface"),
        ])

    def test_an_output_that_cannot_work_is_refused_before_the_work(self) -> None:
        (self.folder / "folder").mkdir()
        remesh = ("remesh", SQUARE, "--edge", "0.1", "--snapshots", "steps", "-o")
        self.check_refusals(1, [
            ((*remesh, "none/out.obj"), "its folder does not exist"),
            ((*remesh, "folder"), "it is a folder"),
            ((*remesh, "out.ply"), "is named as PLY"),
            ((*remesh, "pattern.json"), "is named as JSON"),
            ((*SMALL_RUN, "--usd", "sheet.OBJ"), "is named as OBJ"),
            (("view", SQUARE, "-o", "run.usda"), "is named as USD"),
        ])
        self.pleat("remesh", SQUARE, "--edge", 1, "--snapshots", "new/steps", "-o", "new/out.obj")

    def test_a_file_for_another_command_is_named_as_such(self) -> None:
        frame = self.write("state_0001.pleat", "\0")
        snapshot = self.write("a.msgpack", "\0")
        self.check_refusals(1, [
            (("view", frame), "take the run's folder"),
            (("export", frame, "--obj", "out"), "is a file, not a run's folder"),
            (("info", snapshot), "is a snapshot"),
            (("remesh", snapshot, "-o", "out.obj", "--edge", 1), "is a snapshot"),
        ])
