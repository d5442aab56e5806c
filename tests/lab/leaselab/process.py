"""One program of the control plane, which never outlives the lab."""

import asyncio
import os
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .api import Json
from .errors import LabError, Unavailable

SIGNALS = {"kill": signal.SIGKILL, "term": signal.SIGTERM, "stop": signal.SIGSTOP, "cont": signal.SIGCONT}
_OWN_HOST_NAME = ["unshare", "--user", "--map-root-user", "--uts"]
_DIE_WITH_PARENT = ["setpriv", "--pdeathsig", "KILL"]


def check_host_names() -> None:
    """A scheduler's identity is its host name, so each needs a UTS namespace."""
    try:
        subprocess.run(_OWN_HOST_NAME + _DIE_WITH_PARENT + ["hostname", "probe"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Unavailable(
            "The lab needs Linux with util-linux and unprivileged user namespaces, to give each scheduler a host "
            "name. Run it as root, or on Ubuntu set the sysctl kernel.apparmor_restrict_unprivileged_userns to 0."
        ) from error


@dataclass
class Run:
    """One start of a process, in the terms of a container's status. Times are Unix times."""

    started_at: float
    ready: bool = False
    finished_at: float | None = None
    exit_code: int | None = None
    chosen_reason: str | None = None

    @property
    def reason(self) -> str:
        return self.chosen_reason or ("Completed" if self.exit_code == 0 else "Error")


class Process:
    def __init__(self, name: str, command: list[str], folder: Path, host: str) -> None:
        self.name = name
        self.host = host
        self.host_name: str | None = host  # None leaves it in the lab's own namespaces.
        self.log = folder / f"{name}.log"
        self.command = command
        self.environment: dict[str, str] = {}
        # A container's first process can't die of SIGTERM. Where this one does, it gets the code it would have there.
        self.exit_code_on_sigterm = 128 + signal.SIGTERM
        self.runs: list[Run] = []
        self.listeners: list[Callable[[Json], None]] = []
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        self._notice_exit()
        return self._child.pid if self._child else None

    @property
    def started_at(self) -> float:
        return self.runs[-1].started_at if self.runs else 0.0

    def start(self) -> None:
        self.runs.append(Run(time.time()))
        wrapper = _DIE_WITH_PARENT
        if self.host_name is not None:
            wrapper = [*_OWN_HOST_NAME, *wrapper, "sh", "-c", 'hostname "$0" && exec "$@"', self.host_name]
        with open(self.log, "ab") as log:
            self._child = subprocess.Popen(wrapper + self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                           cwd=self.log.parent, env={**os.environ, **self.environment},
                                           start_new_session=True)
        exited = os.pidfd_open(self._child.pid)
        asyncio.get_running_loop().add_reader(exited, self._on_exit, exited)
        self.announce("start", at=self.started_at)

    def mark_ready(self) -> None:
        self.runs[-1].ready = True
        self.announce("ready")

    def send(self, action: str) -> None:
        """`action` is one of SIGNALS."""
        if self.pid is None or self._child is None:
            raise LabError(f"{self.name} is not running. Start it with `restart {self.name}`.")
        self.announce(action)
        self._child.send_signal(SIGNALS[action])

    async def end(self) -> None:
        if self.pid is not None:
            self.send("kill")
        while self.pid is not None:
            await asyncio.sleep(0.01)

    def announce(self, action: str, **details: object) -> None:
        """Tells the listeners what has just been done to the process, or what it did."""
        for listener in self.listeners:
            listener({"at": time.time(), "action": action, "process": self.name, **details})

    def check_running(self) -> None:
        if self.pid is None:
            raise LabError(f"{self.name} ended:\n{self.log.read_text(errors='replace')[-1500:]}")

    def usage(self) -> tuple[float, int]:
        """CPU seconds so far and resident bytes; zeros when it is not running."""
        try:
            fields = Path(f"/proc/{self.pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
        except OSError:
            return 0.0, 0
        ticks = int(fields[11]) + int(fields[12])
        return ticks / os.sysconf("SC_CLK_TCK"), int(fields[21]) * os.sysconf("SC_PAGE_SIZE")

    def _on_exit(self, descriptor: int) -> None:
        self._notice_exit()
        asyncio.get_running_loop().remove_reader(descriptor)
        os.close(descriptor)

    def _notice_exit(self) -> None:
        if self._child is None or (status := self._child.poll()) is None:
            return
        self._child = None
        if status == -signal.SIGTERM:
            status = self.exit_code_on_sigterm
        run = self.runs[-1]
        run.finished_at, run.exit_code = time.time(), status if status >= 0 else 128 - status
        self.announce("exit", at=run.finished_at, exitCode=run.exit_code)
