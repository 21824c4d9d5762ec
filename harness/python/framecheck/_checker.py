"""What the `framecheck` fixture gives a test."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framecheck import _native

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from numpy.typing import ArrayLike


class Failure(AssertionError):
    """A frame that did not pass, or could not be checked."""

    __module__ = "framecheck"

    causes: Sequence[_native.Cause] = ()
    """What changed, most likely first."""

    is_error: bool = False
    """Whether the check could not be made, as opposed to a frame that differs or has no golden."""


class Checker:
    """Checks the frames of one test against their goldens."""

    # In a test, the fixture hides the module of the same name.
    compare = staticmethod(_native.compare)
    flip = staticmethod(_native.flip)
    Failure = Failure

    def __init__(self, run: _native.Run, test: _native.Test, line: Callable[[], int]) -> None:
        self._run = run
        self._test = test
        self._line = line

    def check(
        self,
        frame: ArrayLike,
        name: str | None = None,
        *,
        channels: Mapping[str, ArrayLike] | None = None,
        objects: tuple[ArrayLike, Sequence[str]] | None = None,
        materials: tuple[ArrayLike, Sequence[str]] | None = None,
        tolerance: str | None = None,
        ignore: Sequence[tuple[int, int, int, int]] = (),
        adapter: str | None = None,
        driver: str = "",
    ) -> None:
        """Check a frame against its golden, and raise `Failure` if they differ.

        Args:
            frame: Grey, RGB or RGBA, top row first. Integers are sRGB, and floats linear light.
            name: Tells apart the checks of one test.
            channels: Arrays of the frame's size by name, such as `depth`, `normal` and `albedo`.
            objects: An array of ids, and the names of the ids from 1. The background is 0.
            materials: The same for materials.
            tolerance: Comes before the tolerance in `framecheck.toml`.
            ignore: Boxes to leave unjudged, as `(x, y, width, height)` from the top left.
            adapter: What rendered the frame. The default tolerance is `tight` on the adapter and
                driver that made the golden, and `portable` elsewhere.
            driver: The adapter's driver.
        """
        __tracebackhide__ = True
        attached: list[tuple[str, ArrayLike, Sequence[str]]] = []
        for channel, ids in {"object": objects, "material": materials}.items():
            if isinstance(ids, tuple | list) and len(ids) == 2:
                attached.append((channel, *ids))
            elif ids is not None:
                raise TypeError(f"{channel}s takes a pair: an array of ids, and their names")
        attached += [(channel, pixels, ()) for channel, pixels in (channels or {}).items()]
        outcome = self._run.check(
            self._test,
            self._line(),
            frame,
            name=name,
            channels=attached,
            tolerance=tolerance,
            ignore=ignore,
            adapter=None if adapter is None else (adapter, driver),
        )
        if outcome:
            failure = Failure(outcome[0])
            failure.causes, failure.is_error = outcome[1:]
            raise failure
