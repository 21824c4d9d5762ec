from collections.abc import Sequence
from pathlib import Path
from typing import Self, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["Cause", "Run", "Test", "Verdict", "compare", "flip", "main"]

@final
class Verdict:
    """Whether two frames match, and if not, where and by how much. It is true if they match."""

    @property
    def failure(self) -> str | None:
        """Why the frames differ, in a sentence."""

    @property
    def severity(self) -> float | None:
        """The worst local difference over the tolerance's limit: above 1 fails."""

    @property
    def regions(self) -> list[tuple[int, int, int, int]]:
        """The largest boxes that failed, largest first, as `(x, y, width, height)`."""

    @property
    def flip_mean(self) -> float | None: ...
    @property
    def flip_max(self) -> float | None: ...
    @property
    def heat_map(self) -> NDArray[np.uint8] | None:
        """A failure's FLIP error as an RGB picture."""

    def __bool__(self) -> bool: ...

@final
class Cause:
    """What changed, and on which object."""

    @property
    def object(self) -> str | None: ...
    @property
    def part(self) -> str | None: ...
    @property
    def stage(self) -> str: ...
    @property
    def detail(self) -> str: ...

def compare(
    golden: ArrayLike,
    actual: ArrayLike,
    *,
    tolerance: str | None = None,
    ignore: Sequence[tuple[int, int, int, int]] = ...,
    metrics: bool = False,
    ppd: float | None = None,
) -> Verdict:
    """Judge `actual` against `golden`. Integer samples are sRGB, and floats are linear light."""

def flip(golden: ArrayLike, actual: ArrayLike, *, ppd: float | None = None) -> NDArray[np.float32]:
    """The FLIP error of each pixel: HDR-FLIP if either array holds floats, or else LDR-FLIP."""

@final
class Test:
    def __new__(cls, file: Path, parts: Sequence[str], node: str) -> Self: ...

@final
class Run:
    def __new__(cls, folder: Path, id: str, force: bool | None) -> Self: ...
    def check(
        self,
        test: Test,
        line: int,
        frame: ArrayLike,
        *,
        name: str | None,
        channels: Sequence[tuple[str, ArrayLike, Sequence[str]]],
        tolerance: str | None,
        ignore: Sequence[tuple[int, int, int, int]],
        adapter: tuple[str, str] | None,
    ) -> tuple[str, list[Cause], bool] | None: ...
    def publish(self) -> None: ...

def main(name: str, arguments: Sequence[str], interpreter: str, launch: Sequence[str]) -> int: ...
