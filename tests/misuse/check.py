"""Compiles each misuse in cases.txt, and checks that the first error says what to write.

Usage: check.py COMPILER INCLUDE_FOLDER...
"""
import pathlib
import subprocess
import sys
import tempfile

KERNEL = """
using namespace phasecl;
const auto misused = kernel("misused", in<float>("x"), out<float>("y"), inout<int>("bins"),
                            in<float, 2>("image"), [](Group& g, auto x, auto y, auto bins, auto image) {
%s
});
"""

compiler = [sys.argv[1], "-std=c++20", *(f"-I{folder}" for folder in sys.argv[2:])]
cases = [text.splitlines() for text in
         pathlib.Path(__file__).with_name("cases.txt").read_text().split("\n\n")[1:]]

with tempfile.TemporaryDirectory() as folder:
    header = pathlib.Path(folder, "language.hpp")
    header.write_text("#include <phasecl/phasecl.hpp>\n")
    subprocess.run([*compiler, "-x", "c++-header", header, "-o", f"{header}.gch"], check=True)

    def first_error(code):
        output = subprocess.run([*compiler, "-include", header, "-fsyntax-only", "-x", "c++", "-"],
                                input=KERNEL % code, capture_output=True, text=True).stderr
        return next((line for line in output.splitlines() if "error" in line), "")

    assert first_error("g.phase([&](Item i) { y[i] = x[i]; });") == ""
    failures = 0
    for code, sentence in cases:
        error = first_error(code)
        if sentence not in error:
            failures += 1
            print(f"{code}\n  should say: {sentence}\n  but says:   {error or 'nothing'}")

print(f"{len(cases) - failures} passed, {failures} failed")
sys.exit(failures > 0)
