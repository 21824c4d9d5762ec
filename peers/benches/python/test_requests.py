"""Does the work that each line of its input names, and then says that it is ready."""

import sys

import flip_evaluator
import numpy as np
from framecheck import Checker
from PIL import Image


def test_serve(framecheck: Checker) -> None:
    golden, actual = (np.asarray(Image.open(f"{name}.png")) for name in ["golden", "actual"])
    # flip-evaluator takes only floats, and the conversion is not held against it.
    floats = [frame / np.float32(255) for frame in [golden, actual]]
    print("ready", flush=True)
    for line in sys.stdin:
        match line.strip():
            case "flip":
                framecheck.flip(golden, actual)
            case "flip-evaluator":
                flip_evaluator.evaluate(*floats, "LDR", applyMagma=False, computeMeanError=False)
            case name:
                framecheck.check(actual, name)
        print("ready", flush=True)
