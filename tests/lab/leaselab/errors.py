"""Failures that the person running the lab must read."""


class LabError(Exception):
    """Something went wrong; the message says what, and what to do."""

    status = 1


class Unavailable(LabError):
    """This machine lacks something that the lab needs. Tests skip on this status."""

    status = 77
