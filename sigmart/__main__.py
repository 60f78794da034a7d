"""The `sigmart` program."""

import gc

from sigmart.cli import main


def program() -> None:
    """Run the command line and exit."""
    try:
        main()
    finally:
        gc.freeze()  # else Python's last search for garbage delays the exit by up to a second


if __name__ == "__main__":
    program()
