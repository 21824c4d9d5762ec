"""The pytest plugin: the `framecheck` fixture and `--framecheck-update`."""

import inspect
import traceback
import uuid
from collections.abc import Iterator
from typing import Protocol

import pytest

from framecheck import Checker, _native

_RUN_ID = pytest.StashKey[str]()


class _Worker(Protocol):
    """One of pytest-xdist's processes, as its controller sees it."""

    config: pytest.Config
    workerinput: dict[str, object]


def pytest_addoption(parser: pytest.Parser) -> None:
    # Two flags, since one with an optional value would take the path that follows it.
    for flag, force, meaning in [
        ("--framecheck-update", False, "Write the goldens that are missing, damaged or failing"),
        ("--framecheck-update=force", True, "Write the goldens of every test that runs"),
    ]:
        parser.getgroup("framecheck").addoption(
            flag, action="store_const", const=force, dest="framecheck_force", help=meaning
        )


def pytest_configure(config: pytest.Config) -> None:
    given = getattr(config, "workerinput", {})
    config.stash[_RUN_ID] = given.get("framecheck_run") or uuid.uuid4().hex


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: _Worker) -> None:
    node.workerinput["framecheck_run"] = node.config.stash[_RUN_ID]


@pytest.fixture(scope="session")
def _framecheck_run(pytestconfig: pytest.Config) -> Iterator[_native.Run]:
    force = pytestconfig.getoption("framecheck_force")
    run = _native.Run(pytestconfig.rootpath, pytestconfig.stash[_RUN_ID], force)
    yield run
    run.publish()


@pytest.fixture
def framecheck(request: pytest.FixtureRequest, _framecheck_run: _native.Run) -> Checker:
    """Checks frames against their goldens: `framecheck.check(array)`."""
    item: pytest.Item = request.node
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    # Function names have no bracket, and the id of the parameters may have anything.
    function, bracket, parameters = item.name.partition("[")
    parts = [*classes, function, parameters[:-1]] if bracket else [*classes, function]
    start = request.config.invocation_params.dir
    file = item.path.relative_to(start) if item.path.is_relative_to(start) else item.path
    node = "::".join([file.as_posix(), *classes, item.name])
    test = _native.Test(item.path, parts, node)
    return Checker(_framecheck_run, test, lambda: _line_in(str(item.path)))


def _line_in(file: str) -> int:
    """The line of `file` that is running, or 0."""
    lines = traceback.walk_stack(inspect.currentframe())
    return next((line for frame, line in lines if frame.f_code.co_filename == file), 0)
