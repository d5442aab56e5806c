"""Waits for something to become true, and never for ever."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable

from .errors import LabError
from .process import Process


async def wait_for(what: str, condition: Callable[[], Awaitable[bool]],
                   needed: Iterable[Process] = (), seconds: float = 90) -> None:
    """Fails at once, with the end of its log, if one of the `needed` processes ends."""
    deadline = time.monotonic() + seconds
    while not await condition():
        for process in needed:
            process.check_running()
        if time.monotonic() > deadline:
            raise LabError(f"Waited {seconds:g} s for {what}.")
        await asyncio.sleep(0.05)
