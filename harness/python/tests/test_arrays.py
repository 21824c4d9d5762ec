"""`compare` and `flip`, and how arrays are read."""

import multiprocessing
import sys
import threading
from collections.abc import Callable

import framecheck
import numpy as np
import pytest


def noise(shape: tuple[int, ...], dtype: str) -> np.ndarray:
    return np.random.default_rng(1).uniform(1, 200, shape).astype(dtype)


def unaligned(array: np.ndarray) -> np.ndarray:
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS: list[Callable[[np.ndarray], np.ndarray]] = [
    np.asfortranarray,
    lambda array: array[::-1].copy()[::-1],
    lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    lambda array: array.astype(array.dtype.newbyteorder()),
    unaligned,
]


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float16", "float32", "float64"])
@pytest.mark.parametrize("components", [(), (1,), (2,), (3,), (4,)])
def test_one_changed_sample_is_found_in_any_layout(dtype: str, components: tuple[int, ...]) -> None:
    golden = noise((9, 14, *components), dtype)
    actual = golden.copy()
    actual[2:3, 11:12].flat[-1] += 1
    for layout in LAYOUTS:
        assert framecheck.compare(golden, layout(golden), tolerance="exact")
        verdict = framecheck.compare(golden, layout(actual), tolerance="exact")
        assert not verdict
        assert verdict.regions == [(11, 2, 1, 1)]


def test_a_verdict_has_its_figures() -> None:
    golden = np.full((40, 60, 3), 100, np.uint8)
    passed = framecheck.compare(golden, golden + 1)
    assert (passed.failure, passed.heat_map, passed.flip_mean) == (None, None, None)
    measured = framecheck.compare(golden, golden + 1, metrics=True)
    assert measured.severity < 1
    assert measured.flip_mean > 0

    actual = golden.copy()
    actual[8:16, 20:32] = 255
    failed = framecheck.compare(golden, actual, ppd=30)
    errors = framecheck.flip(golden, actual, ppd=30)
    assert failed.severity > 1
    assert failed.failure in repr(failed)
    assert failed.heat_map.shape == (40, 60, 3)
    assert (failed.flip_mean, failed.flip_max) == pytest.approx((errors.mean(), errors.max()))
    assert framecheck.compare(golden, actual, ignore=[(20, 8, 12, 8)])
    assert "60×40" in framecheck.compare(golden, golden[:5]).failure


def test_flip_is_one_between_green_and_blue() -> None:
    # FLIP's colour difference is normalised by that of these two colours.
    green, blue = (np.full((20, 30, 3), colour, np.uint8) for colour in [(0, 255, 0), (0, 0, 255)])
    errors = framecheck.flip(green, blue)
    assert (errors.shape, errors.dtype) == ((20, 30), np.float32)
    assert errors == pytest.approx(1, abs=1e-3)
    assert not framecheck.flip(green, green).any()


def test_fine_detail_fades_with_distance() -> None:
    stripes = np.tile(np.array([90, 110], np.uint8), (64, 32))
    near, far = (framecheck.flip(stripes, stripes[:, ::-1], ppd=ppd).mean() for ppd in [10, 200])
    assert near > 2 * far


@pytest.mark.parametrize(
    ("actual", "words"),
    [
        (np.zeros((4, 5), np.uint8), "the golden is 4×4 and the actual frame is 5×4"),
        (np.full((4, 4), np.nan), "NaN"),
        (np.zeros((0, 4)), "actual: .* no pixels"),
        (np.zeros((4, 4, 3), np.int64), "holds int64"),
        (np.zeros((4, 4), np.int64), "whole numbers"),
        (np.zeros((4, 4), complex), "holds complex128"),
        (np.broadcast_to(0.0, (10**6, 10**6)), "over the limit"),
        ("frame.png", r"shape is \(\)"),
    ],
)
def test_flip_says_why_it_has_no_answer(actual: np.ndarray, words: str) -> None:
    with pytest.raises(ValueError, match=words):
        framecheck.flip(np.zeros((4, 4), np.uint8), actual)


def test_ppd_has_a_range() -> None:
    with pytest.raises(ValueError, match="not from 1 to 500"):
        framecheck.flip([[0.0]], [[0.0]], ppd=0)


def test_other_threads_run_meanwhile() -> None:
    frame = noise((1000, 1000, 3), "uint8")
    framecheck.flip(frame, frame)
    started, order = threading.Event(), []
    thread = threading.Thread(target=lambda: (started.wait(), order.append("thread")))
    other, interval = frame + 1, sys.getswitchinterval()
    # The thread can now run only where the GIL is given up.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        started.set()
        framecheck.flip(frame, other)
        order.append("flip")
    finally:
        sys.setswitchinterval(interval)
    thread.join()
    assert order == ["thread", "flip"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own() -> None:
    frame = noise((200, 200, 3), "uint8")
    errors = framecheck.flip(frame, frame + 1)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked = pool.apply_async(framecheck.flip, (frame, frame + 1)).get(timeout=30)
    assert np.array_equal(forked, errors)
