"""The entry point of the `framecheck` command."""

import shutil
import signal
import sys
from typing import NoReturn

from framecheck import _native

# -P keeps the modules in the current folder from shadowing those imported here.
_LAUNCH = ["-P", "-c", f"from {__name__} import main; main()"]


def main() -> NoReturn:
    # Python's own handler only sets a flag, which nothing reads until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A script is given its whole path, even where the user typed its name.
    script, *arguments = sys.argv
    name = "framecheck" if shutil.which("framecheck") == script else script
    sys.exit(_native.main(name, arguments, sys.executable, _LAUNCH))
