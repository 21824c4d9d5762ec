"""The fixture, in the projects of its users."""

import io
import re

import numpy as np
import pytest
from conftest import Project
from PIL import Image

ONE_TEST = """
    def test_dusk(framecheck):
        framecheck.check(picture())
"""


def suggested(output: str, start: str) -> list[str]:
    return re.findall(rf"^E .*?\s({start}.*)$", output, re.MULTILINE)


def test_a_golden_is_written_only_when_asked_for(project: Project) -> None:
    project.write(ONE_TEST)
    project.run("pytest", 1)
    assert project.cases()["test_dusk"]["status"] == "new"
    assert not project.goldens()

    project.run("pytest --framecheck-update tests", 0)
    golden = Image.open(io.BytesIO(project.goldens()["test_dusk.png"]))
    assert np.array_equal(golden.convert("RGB"), np.full((32, 48, 3), 100))
    project.run("pytest", 0)
    assert project.cases()["test_dusk"]["status"] == "pass"
    assert not (project.root / "target/framecheck/report.html").exists()


def test_only_force_rewrites_a_passing_golden(project: Project) -> None:
    project.write(ONE_TEST)
    project.run("pytest", 1, FRAMECHECK_UPDATE="maybe")
    assert "it can be 0, 1 or force" in project.cases()["test_dusk"]["message"]
    project.run("pytest", 0, FRAMECHECK_UPDATE="1")
    before = project.goldens()
    project.write(ONE_TEST.replace("picture()", "picture(100 + 1)"))
    project.run("pytest --framecheck-update", 0, FRAMECHECK_UPDATE="force")
    assert project.goldens() == before
    project.run("pytest --framecheck-update=force", 0)
    assert project.goldens() != before


def test_the_commands_of_a_failure_work(project: Project) -> None:
    project.write("""
        class TestSky:
            @pytest.mark.parametrize("time", ["it's 12::30 [x]", "dawn"])
            def test_at(self, framecheck, time):
                framecheck.check(picture())
    """)
    project.run("pytest --framecheck-update", 0)
    output = project.run("pytest", 1, FAULT="1")
    assert "framecheck.Failure: the frame did not pass" in output
    assert "_checker.py" not in output
    rerun, update = suggested(output, "pytest ")[:2]
    assert "1 failed in" in project.run(rerun, 1, FAULT="1")
    assert "1 passed in" in project.run(update, 0, FAULT="1")
    output = project.run("pytest", 1, FAULT="1")
    assert "1 failed, 1 passed" in output
    assert "1 accepted" in project.run(*suggested(output, "framecheck accept"), 0)
    project.run("pytest", 0, FAULT="1")


def test_the_workers_of_xdist_share_a_run(project: Project) -> None:
    project.write("""
        @pytest.mark.parametrize("level", range(8))
        def test_level(framecheck, level):
            framecheck.check(picture(level) if level % 2 else np.zeros((8, 8), np.uint8))
    """)
    project.run("pytest --framecheck-update", 0)
    output = project.run("pytest -n 2 -v --testrunuid same", 1, FAULT="1")
    assert "[gw0]" in output
    assert "[gw1]" in output
    assert [case["status"] for case in project.cases().values()] == ["pass", "fail"] * 4
    assert (project.root / "target/framecheck/report.html").exists()
    (accept,) = set(suggested(output, "framecheck accept"))
    assert "4 accepted" in project.run(accept, 0)

    project.run("pytest -n 1 --testrunuid same -k 3", 0, FAULT="1")
    assert list(project.cases()) == ["test_level/3"]
    project.run(accept, 2)


def test_any_parameter_names_a_golden_of_its_own(project: Project) -> None:
    ids = ["a/b", "a%2Fb", "..", "", "nul", "a:b?", "x\\y", "end.", "é", "l" * 300, "l" * 301]
    project.write(f"""
        @pytest.mark.parametrize("text", {ids!r})
        def test_id(framecheck, text):
            framecheck.check(picture())
    """)
    project.run("pytest", 1)
    assert "11 accepted" in project.run("framecheck accept", 0)
    project.run("pytest", 0)
    short = ["a%2Fb", "a%252Fb", "%2E%2E", "%", "%6Eul", "a%3Ab%3F", "x%5C%5Cy", "end%2E", "%5Cxe9"]
    assert {f"test_id/{name}.png" for name in short} < set(project.goldens())
    assert len(project.goldens()) == len(ids)


def test_names_do_not_depend_on_where_pytest_starts(
    project: Project, monkeypatch: pytest.MonkeyPatch
) -> None:
    project.write("""
        def test_views(framecheck, tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            framecheck.check(picture(1), "front")
            framecheck.check(picture(90), "back/close")
    """)
    project.run("pytest --framecheck-update", 0)
    assert set(project.goldens()) == {"test_views/front.png", "test_views/back/close.png"}
    monkeypatch.chdir("tests")
    project.run("pytest", 0)
    output = project.run("pytest", 1, FAULT="1")
    assert suggested(output, "pytest ")[0] == "pytest test_sky.py::test_views"


def test_a_golden_is_checked_once_but_a_test_may_be_retried(project: Project) -> None:
    project.write("""
        def test_twice(framecheck):
            framecheck.check(picture())
            framecheck.check(picture())

        tries = iter([100, 200] if not FAULT else [200, 100])

        @pytest.mark.flaky(reruns=1)
        def test_flaky(framecheck):
            framecheck.check(np.full((8, 8), next(tries), np.uint8))
    """)
    project.run("pytest --framecheck-update", 1)
    claims = r"two checks claim .* at tests/test_sky.py:(\d+) and .*:(\d+);"
    lines = re.match(claims, project.cases()["test_twice"]["message"])
    assert int(lines[2]) == int(lines[1]) + 1
    assert "1 rerun" in project.run("pytest -k flaky", 0, FAULT="1")
    assert project.cases()["test_flaky"]["status"] == "pass"


def test_a_failure_names_the_object_and_the_stage(project: Project) -> None:
    project.write("""
        def check(framecheck, dtype):
            ids = np.full((32, 48), -1 if dtype == "int32" else 0).astype(dtype)
            ids[24:] = 1
            ids[8:20, 10:26] = 2
            normals = np.zeros((32, 48, 3), np.float16)
            normals[..., 2] = 1
            normals[ids == 2] = (0, 1, 0) if FAULT else (1, 0, 0)
            depth = np.where(ids > 0, 3.0, np.inf)
            framecheck.check(
                picture(),
                objects=(ids, ["floor", "cart/wheel"]),
                channels={"Normal": normals, "depth": depth, "uv": np.zeros((32, 48, 2))},
            )

        @pytest.mark.parametrize("dtype", ["uint8", "uint16", "int32", "uint64", "float32"])
        def test_cart(framecheck, dtype):
            try:
                check(framecheck, dtype)
            except framecheck.Failure as failure:
                cause = failure.causes[0]
                print("blamed", cause.object, cause.part, cause.stage, failure.is_error)
                raise
    """)
    project.run("pytest --framecheck-update", 0)
    assert "test_cart/int32/channel-normal.png" in project.goldens()
    project.run("pytest", 0)
    output = project.run("pytest", 1, FAULT="1")
    assert output.count("blamed cart wheel normal False") == 5, output


def test_settings_reach_the_verdict(project: Project) -> None:
    project.write("""
        def test_settings(framecheck):
            framecheck.check(picture(), "ignored", ignore=[(10, 8, 16, 12)])
            still = np.full((8, 8), 100, np.uint8)
            framecheck.check(still, "same", adapter="GPU", driver="1")
            framecheck.check(still, "other", adapter="GPU", driver=str(FAULT))
            framecheck.check(still + FAULT, "exact", tolerance="exact")
    """)
    project.run("pytest --framecheck-update", 0)
    project.run("pytest", 1, FAULT="1")
    cases = {id: (case["status"], case["tolerance"]) for id, case in project.cases().items()}
    assert cases == {
        "test_settings/ignored": ("pass", "portable"),
        "test_settings/same": ("pass", "tight"),
        "test_settings/other": ("pass", "portable"),
        "test_settings/exact": ("fail", "exact"),
    }


def test_bad_input_fails_with_its_cause_and_is_no_golden(project: Project) -> None:
    project.write("""
        @pytest.mark.parametrize(("frame", "options", "words"), [
            (np.zeros((3, 32, 48)), {}, r"shape is \\(3, 32, 48\\)"),
            (None, {}, r"shape is \\(\\)"),
            (np.full((8, 8, 3), np.nan), {}, "NaN"),
            (picture(), {"channels": {"depth": np.ones((4, 4))}}, "channel `depth`: it is 4×4"),
            (picture(), {"channels": {"a/../../b": picture()}}, "cannot name a golden"),
            (picture(), {"objects": (np.full((32, 48), -7), [])}, "-7 is no id"),
            (picture(), {"objects": np.zeros((32, 48), int)}, "objects takes a pair"),
            (picture(), {"name": "../up"}, "cannot name a golden"),
            (picture(), {"tolerance": "loose"}, "expected one of `exact`"),
        ])
        def test_bad(framecheck, frame, options, words):
            with pytest.raises(Exception, match=words):
                framecheck.check(frame, **options)
    """)
    assert "9 passed" in project.run("pytest --framecheck-update", 0)
    # Only the sound frame beside the misnamed channel.
    assert list(project.goldens()) == ["test_bad/frame4-options4-cannot name a golden.png"]


def test_a_run_without_checks_leaves_nothing(project: Project) -> None:
    project.write("def test_other(): pass")
    project.run("pytest", 0)
    assert not (project.root / "target").exists()
