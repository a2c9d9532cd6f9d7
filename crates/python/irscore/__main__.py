"""The `irscore` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command line, and gives its exit code."""
    # Python's own handler would wait for the command to finish.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(["irscore", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
