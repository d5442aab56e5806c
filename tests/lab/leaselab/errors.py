"""Failures that the person running the lab must read."""

import sys
from collections.abc import Callable


class LabError(Exception):
    """Something went wrong; the message says what, and what to do."""

    status = 1


class Unavailable(LabError):
    """This machine lacks something that the lab needs. Tests skip on this status."""

    status = 77


def exit_status(program: str, work: Callable[[], int]) -> int:
    """Does the work of a command, and prints its failure under the program's name."""
    try:
        return work()
    except LabError as error:
        print(f"{program}: {error}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        return 130
