"""A user's CMake project, outside the checkout and in a folder with a space in its name."""

import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, fails=False, **options):
    """What the command printed, given that it failed or not as expected."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace", check=False, **options)
    if (done.returncode != 0) != fails:
        raise AssertionError(f"{command} ended with {done.returncode}:\n{done.stdout}")
    return done.stdout


def scratch_folder(test_class):
    folder = Path(tempfile.mkdtemp(prefix="phasecl test "))
    test_class.addClassCleanup(shutil.rmtree, folder)
    return folder


def install_and_move(build, folder):
    run("cmake", "--install", build, "--prefix", folder / "first prefix")
    return (folder / "first prefix").rename(folder / "moved prefix")


class Project:
    """Starts as the README's example."""

    def __init__(self, folder):
        self.source = Path(shutil.copytree(ROOT / "examples/01_block_sum", folder))
        self.binary = self.source / "build it"
        self.output = self.binary / "sums"

    def replace(self, name, old, new):
        text = (self.source / name).read_text()
        assert old in text, f"{name} has no {old}"
        (self.source / name).write_text(text.replace(old, new))

    def configure(self, *options):
        return run("cmake", "-S", self.source, "-B", self.binary, *options)

    def build(self, target="all", fails=False):
        return run("cmake", "--build", self.binary, "-j2", "--target", target, fails=fails)

    def written(self):
        """When each file of the build was written."""
        return {path: path.stat().st_mtime_ns for path in self.binary.rglob("*")
                if path.suffix in (".o", ".cl", ".hpp", ".bundle") or path.name == "block_sum"}
