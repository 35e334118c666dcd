"""phasecl_add_kernels and the generator, against an installed and moved copy of $PHASECL_BUILD.

The tests are one project's story, and run in the order of their names.
"""

import json
import os
import pty
import subprocess
import unittest

from project import Project, install_and_move, run, scratch_folder

# Its environment makes it change without being compiled again.
MORE = """#include <csignal>
#include <cstdlib>
#include <phasecl/phasecl.hpp>
using namespace phasecl;

bool is(const std::string& mood) { return std::getenv("MOOD") && mood == std::getenv("MOOD"); }

auto ones(const std::string& name) {
  if (is("killed")) std::raise(SIGKILL);
  return kernel(name, out<int>("y"), [&](Group& g, auto y) {
    g.launch(groups(1), items(4));
    g.require(y.size() == 4);
    if (is("racy") && name == "second") g.once([&] { g.once([] {}); });
    g.phase([&](Item i) { y[is("racy") ? i / 2 : i + 0] = 1; });
  });
}
PHASECL_EXPORT(ones(is("clash") ? "block_sum" : is("odd") ? "union" : "first"));
PHASECL_EXPORT(ones(is("renamed") ? "third" : "second"));
"""


class BuildSteps(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = scratch_folder(cls)
        prefix = install_and_move(os.environ["PHASECL_BUILD"], folder)
        cls.project = Project(folder / "my project")
        (cls.project.source / "more kernels.cpp").write_text(MORE)
        cls.project.replace("CMakeLists.txt", "sums.cpp", 'sums.cpp "more kernels.cpp"')
        cls.project.configure(f"-DCMAKE_PREFIX_PATH={prefix}")
        cls.generator = cls.project.binary / "sums_more_kernels_generator"

    def build_in_mood(self, mood, fails):
        os.environ["MOOD"] = mood
        self.addCleanup(os.environ.pop, "MOOD", None)
        self.generator.touch()
        return self.project.build("sums", fails)

    def kernels(self):
        return {path.name.split(".")[0] for path in self.project.output.glob("*.cl")}

    def test_01_the_program_runs_and_links_no_z3(self):
        self.project.build()
        program = self.project.binary / "block_sum"
        self.assertIn("256 256 256 232", run(program))
        self.assertNotIn("z3", run("ldd", program))
        self.assertEqual(self.kernels(), {"block_sum", "first", "second"})
        report = json.loads((self.project.output / "block_sum.json").read_text())
        self.assertEqual(report["verdict"], "proved")
        self.assertIn("partial", (self.project.output / "block_sum.html").read_text())
        self.assertEqual([argument["name"] for argument in report["arguments"]], ["x", "sums"])

    def test_02_no_platform_is_named(self):
        nothing = {**os.environ, "OCL_ICD_VENDORS": str(self.project.source), "OCL_ICD_FILENAMES": ""}
        text = run(self.project.binary / "block_sum", fails=True, env=nothing)
        self.assertIn("no OpenCL platform", text)

    def test_03_nothing_to_do_does_nothing(self):
        before = self.project.written()
        self.project.build()
        self.assertEqual(self.project.written(), before)

    def test_04_only_what_changed_is_proved_and_a_lost_kernel_goes(self):
        before = self.project.written()
        text = self.build_in_mood("renamed", fails=False)
        self.assertIn("third: proved", text)
        self.assertNotIn("block_sum: proved", text)
        untouched = self.project.output / "block_sum.cl"
        self.assertEqual(self.project.written()[untouched], before[untouched])
        self.assertEqual(self.kernels(), {"block_sum", "first", "third"})

    def test_05_a_killed_proof_leaves_nothing_stale(self):
        self.build_in_mood("killed", fails=True)
        self.assertEqual(self.kernels(), {"block_sum"})
        self.assertFalse((self.project.output / "sums.hpp").exists())

    def test_06_a_name_must_be_free_and_fit_a_class(self):
        self.assertIn("already exported", self.build_in_mood("clash", fails=True))
        self.assertIn("cannot name its class", self.build_in_mood("odd", fails=True))

    def test_07_one_build_reports_every_failure_and_the_next_fails_again(self):
        self.project.replace("sums.cpp", "i < s", "i < 128")
        for text in self.build_in_mood("racy", fails=True), self.project.build(fails=True):
            self.assertRegex(text, r"sums.cpp:\d+: error: ")
            self.assertIn("more kernels.cpp:13: error: ", text)
            self.assertIn("more kernels.cpp:14: error: ", text)
            self.assertIn("3 of 3 kernels failed", text)
            self.assertNotIn("\x1b[", text)
        self.assertEqual(self.kernels(), set())
        self.assertFalse((self.project.output / "sums.hpp").exists())
        self.assertEqual(json.loads((self.project.output / "first.json").read_text())["verdict"], "refuted")

        results = json.loads((self.project.output / "sums.sarif").read_text())["runs"][0]["results"]
        places = [(result["ruleId"], result["locations"][0]["physicalLocation"]) for result in results]
        found = {(rule, at["artifactLocation"]["uri"], at["region"]["startLine"]) for rule, at in places}
        self.assertLess({("race", "more%20kernels.cpp", 14), ("usage", "more%20kernels.cpp", 13)}, found)

    def test_08_a_source_that_leaves_takes_its_files_along(self):
        self.project.replace("CMakeLists.txt", ' "more kernels.cpp"', "")
        self.project.replace("sums.cpp", "i < 128", "i < s")
        (self.project.output / "mine.txt").write_text("not generated")
        self.project.build("sums")
        names = {path.name.split(".")[0] for path in self.project.output.iterdir()}
        self.assertEqual(names - {""}, {"block_sum", "sums", "mine"})

    def test_08b_a_source_that_does_not_compile_leaves_nothing_stale(self):
        self.project.replace("sums.cpp", "#include", "#error broken\n#include")
        self.project.build("sums", fails=True)
        self.assertEqual(self.kernels(), set())
        self.assertFalse((self.project.output / "sums.hpp").exists())

    def test_09_the_generator_answers_on_the_command_line(self):
        self.assertIn("--dump-ir", run(self.generator, "--help"))
        self.assertEqual(run(self.generator, "--list"), "first\nsecond\n")
        self.assertIn("--list", run(self.generator, "--kernel", "fourth", fails=True))
        passes = run(self.generator, "--dump-ir", "?", fails=True).split("passes are ")[1].split(",")
        self.assertGreater(len(passes), 2)
        for name in map(str.strip, passes):
            text = run(self.generator, "--kernel", "second", "--dump-ir", name)
            self.assertIn(f"// second: {name}\n", text)
            self.assertIn("y[", text)

    def test_10_errors_are_in_colour_on_a_terminal(self):
        screen, terminal = pty.openpty()
        settings = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        with subprocess.Popen([self.generator], stderr=terminal, env={**settings, "MOOD": "racy"}):
            os.close(terminal)
            self.assertIn(b"\x1b[", os.read(screen, 65536))
        os.close(screen)


unittest.main(failfast=True, verbosity=2)
