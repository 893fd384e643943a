"""The `cutline` process."""

import atexit
import os
import sys

from dashboard.cli import main


def run() -> None:
    status = None

    # Registered first, so that it runs after every other clean-up.
    @atexit.register
    def leave() -> None:
        """Unloading the libraries would take a tenth of a small run."""
        if isinstance(status, int):
            sys.stdout.flush()
            os._exit(status)

    try:
        main(prog_name="cutline")
    except SystemExit as ending:
        status = ending.code
        raise


if __name__ == "__main__":
    run()
