"""Image-regression tests that name the object and the stage that changed."""

from framecheck._checker import Checker, Failure
from framecheck._native import Cause, Verdict, compare, flip

__all__ = ["Cause", "Checker", "Failure", "Verdict", "compare", "flip"]
