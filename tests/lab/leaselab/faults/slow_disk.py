"""Slows etcd's disk: strace holds back each of its fsync and fdatasync calls."""

import asyncio
import functools
from pathlib import Path

from .. import binaries
from ..process import Process
from ..waiting import wait_for


class SlowDisks:
    def __init__(self) -> None:
        self._milliseconds: dict[Process, float] = {}
        self._tracers: dict[Process, Process] = {}

    async def set_delay(self, member: Process, milliseconds: float) -> None:
        """The delay outlasts a restart of the member, as a slow disk does. 0 removes it."""
        self._milliseconds[member] = milliseconds
        await self.apply(member)
        member.announce("slow-disk", milliseconds=milliseconds)

    async def apply(self, member: Process) -> None:
        """Call it whenever the member has been started."""
        if member in self._tracers:
            await self._tracers.pop(member).end()
        if not self._milliseconds.get(member):
            return
        strace = await asyncio.to_thread(binaries.strace)
        if (pid := member.pid) is None:
            return
        calls, microseconds = "fdatasync,fsync", round(1000 * self._milliseconds[member])
        tracer = Process(f"strace-{member.name}",
                         [*strace, "-f", "-o", "/dev/null", "-e", f"trace={calls}",
                          "-e", f"inject={calls}:delay_enter={microseconds}", "-p", str(pid)],
                         member.log.parent, member.host)
        # From a user namespace of its own, it would have no right to trace the member.
        tracer.host_name = None
        self._tracers[member] = tracer
        tracer.start()
        await wait_for(f"strace to attach to {member.name}", functools.partial(_is_traced, pid), [tracer])

    async def end(self) -> None:
        await asyncio.gather(*(tracer.end() for tracer in self._tracers.values()))


async def _is_traced(pid: int) -> bool:
    threads = Path(f"/proc/{pid}/task").glob("*/status")
    try:
        return all(b"TracerPid:\t0\n" not in thread.read_bytes() for thread in threads)
    except OSError:
        return False
