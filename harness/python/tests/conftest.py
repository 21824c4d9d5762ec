import json
import os
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

import pytest

# What the tests of a user's project start with. `FAULT` spoils their frames.
PRELUDE = """
import os
import numpy as np
import pytest

FAULT = bool(os.environ.get("FAULT"))

def picture(level=100):
    frame = np.full((32, 48, 3), level, np.uint8)
    if FAULT:
        frame[8:20, 10:26] = 250
    return frame
"""


class Project:
    """A user's project, with the installed `pytest` and `framecheck` commands."""

    def __init__(self, pytester: pytest.Pytester) -> None:
        self.pytester = pytester
        self.root = pytester.path
        (self.root / ".git").mkdir()

    def write(self, tests: str) -> None:
        lines = textwrap.dedent(tests)
        self.pytester.makepyfile(**{"tests/test_sky": PRELUDE + lines})

    def run(self, command: str, code: int, **variables: str) -> str:
        done = subprocess.run(
            shlex.split(command),
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            check=False,
        )
        assert done.returncode == code, done.stdout
        return done.stdout

    def results(self) -> dict[str, Any]:
        return json.loads((self.root / "target/framecheck/results.json").read_text())

    def cases(self) -> dict[str, dict[str, Any]]:
        cases = self.results()["cases"]
        return {case["id"].removeprefix("tests/test_sky/"): case for case in cases}

    def goldens(self) -> dict[str, bytes]:
        folder = self.root / "golden/tests/test_sky"
        files = (file for file in folder.rglob("*") if file.is_file())
        return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def project(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> Project:
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name in ["FRAMECHECK_UPDATE", "GITHUB_ACTIONS", "CI", "PYTHONDONTWRITEBYTECODE"]:
        monkeypatch.delenv(name, raising=False)
    return Project(pytester)
