import os
import shutil
import site
import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@dataclass
class Installation:
    """nonet from its wheel, outside the checkout, in a path with a space, without blastp."""

    prefix: Path

    @property
    def package(self):
        return next(self.prefix.glob("lib/*/site-packages/nonet"))

    def nonet(self, *arguments, cwd, status=0):
        return self.run("nonet", *arguments, cwd=cwd, status=status)

    def python(self, code, *, cwd):
        return self.run("python", "-c", code, cwd=cwd)

    def run(self, program, *arguments, cwd, status=0):
        programs = self.prefix / "bin"
        environment = os.environ | {"PATH": str(programs), "PYTHONPATH": ""}
        done = subprocess.run(
            [programs / program, *arguments],
            cwd=cwd,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "my programs"
    venv.create(folder, symlinks=True)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run(
        [*pip, "install", "--no-deps", *folder.glob("*.whl")], check=True, capture_output=True
    )
    installation = Installation(folder)
    # Borrow the dependencies. A .pth file does not bring in the editable nonet beside them.
    (installation.package.parent / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    for program in ("bash", "sh", "env"):
        (folder / "bin" / program).symlink_to(shutil.which(program))
    return installation


@pytest.fixture(scope="session")
def example(installed, tmp_path_factory):
    """The folder in which `nonet run` ran the example."""
    folder = tmp_path_factory.mktemp("example") / "my study"
    folder.mkdir()
    (folder / "output.txt").write_text(installed.nonet("run", "--cores", "2", cwd=folder))
    return folder
