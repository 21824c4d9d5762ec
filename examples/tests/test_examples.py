"""Runs each example in a scratch copy, with the `framecheck` that is on PATH."""

import json
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent


@dataclass
class Fault:
    name: str
    file: str
    old: str
    new: str
    stage: str
    object: str | None = None

    def is_named_by(self, cause: dict[str, str]) -> bool:
        return (cause["stage"], cause["object"]) == (self.stage, self.object)


class Project:
    """A copy of an example, with the goldens of this machine."""

    def __init__(self, name: str, scratch: Path) -> None:
        self.root = scratch / name
        left_out = shutil.ignore_patterns("node_modules", "build", "golden", "target")
        shutil.copytree(EXAMPLES / name, self.root, ignore=left_out)
        if name == "threejs":
            (self.root / "node_modules").symlink_to(EXAMPLES / name / "node_modules")
        table = tomllib.loads((EXAMPLES / f"tests/faults/{name}.toml").read_text())
        self.faults = [Fault(**fault) for fault in table["faults"]]
        self.is_cmake = (self.root / "CMakeLists.txt").exists()
        self.build()
        self.run("framecheck update")

    def run(self, line: str, code: int = 0) -> None:
        done = subprocess.run(
            line, shell=True, cwd=self.root, capture_output=True, text=True, check=False
        )
        assert done.returncode == code, f"{line}\n{done.stdout}{done.stderr}"

    def build(self) -> None:
        if self.is_cmake:
            self.run("cmake -B build && cmake --build build --clean-first")

    def check(self, passes: bool) -> None:
        if self.is_cmake:
            self.run("ctest --test-dir build --output-on-failure", 0 if passes else 8)
        else:
            self.run("framecheck test", 0 if passes else 1)

    def first_cause(self) -> dict[str, str]:
        results = json.loads((self.root / "target/framecheck/results.json").read_text())
        causes = (cause for case in results["cases"] for cause in case.get("causes", []))
        return next(causes, {"stage": "none", "object": "", "detail": ""})

    @contextmanager
    def seeded(self, fault: Fault) -> Iterator[None]:
        file = self.root / fault.file
        sound = file.read_text()
        assert sound.count(fault.old) == 1, fault.name
        file.write_text(sound.replace(fault.old, fault.new))
        self.build()
        yield
        file.write_text(sound)


@pytest.mark.parametrize("name", ["ctest", "mitsuba", "threejs"])
def test_a_fault_is_named_and_accepted(name: str, tmp_path: Path) -> None:
    project = Project(name, tmp_path)
    project.check(passes=True)
    with project.seeded(project.faults[0]):
        project.check(passes=False)
        assert project.faults[0].is_named_by(project.first_cause()), project.first_cause()
        project.run("framecheck accept")
        project.check(passes=True)


@pytest.mark.parametrize("name", ["mitsuba", "threejs"])
def test_seeded_faults(name: str, tmp_path: Path) -> None:
    """All are caught, and nine in ten first causes have the right stage and object."""
    project = Project(name, tmp_path)
    right = 0
    for fault in project.faults:
        with project.seeded(fault):
            project.check(passes=False)
        cause = project.first_cause()
        right += fault.is_named_by(cause)
        verdict = "right" if fault.is_named_by(cause) else "WRONG"
        print(f"{verdict} {fault.name}: {cause['object']} [{cause['stage']}] {cause['detail']}")
    print(f"{name}: {right} of {len(project.faults)} first causes are right")
    assert right >= 0.9 * len(project.faults)


def test_the_manual_reaches_a_cause_in_fifteen_lines(tmp_path: Path) -> None:
    page = (EXAMPLES.parent / "docs/engines.md").read_text()
    config, script, commands, cause = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)[:4]
    assert (config + script + commands).count("\n") <= 15
    (tmp_path / "framecheck.toml").write_text(config)
    (tmp_path / "render.py").write_text(script)
    done = subprocess.run(
        ["sh", "-ec", commands], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1, done.stderr
    assert cause in done.stdout
