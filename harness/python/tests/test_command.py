"""The `framecheck` command of the wheel, where it differs from an executable."""

import json
import signal
import subprocess
from importlib.metadata import version

from conftest import Project
from PIL import Image


def test_it_has_its_own_name_and_exit_codes(project: Project) -> None:
    assert project.run("framecheck --version", 0) == f"framecheck {version('framecheck')}\n"
    assert "Usage: framecheck" in project.run("framecheck nonsense", 2)
    for name in ["red", "blue"]:
        Image.new("RGB", (8, 8), name).save(f"{name}.png")
    project.run("framecheck compare red.png red.png", 0)
    project.run("framecheck compare red.png blue.png", 1)


def test_it_renders_suggests_itself_and_starts_workers(project: Project) -> None:
    project.run("framecheck init", 0)
    assert " framecheck accept --run " in project.run("framecheck test", 1)
    project.run("framecheck accept", 0)
    (project.root / "signal.py").write_text("raise SystemExit('a worker imported this')")
    output = project.run("framecheck mutate --json --limit 1 --min-score 0 shaders/starter.wgsl", 0)
    assert json.loads(output)["mutants"]


def test_ctrl_c_ends_it(project: Project) -> None:
    project.run("framecheck init", 0)
    # As a background job, this process ignores the signal, and so would its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(["framecheck", "watch"], stdout=subprocess.PIPE) as watch:
        try:
            assert watch.stdout.readline()
            watch.send_signal(signal.SIGINT)
            assert watch.wait(timeout=20) == -signal.SIGINT
        finally:
            watch.kill()
