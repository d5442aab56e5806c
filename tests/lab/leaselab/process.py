"""One program of the control plane, which never outlives the lab."""

import asyncio
import os
import signal
import subprocess
import time
from pathlib import Path

from .errors import LabError, Unavailable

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


class Process:
    def __init__(self, name: str, command: list[str], folder: Path, host: str) -> None:
        self.name = name
        self.host = host
        self._log = folder / f"{name}.log"
        self.command = command
        self.started_at = 0.0  # Unix time
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child and self._child.poll() is None else None

    def start(self) -> None:
        self.started_at = time.time()
        named = _OWN_HOST_NAME + _DIE_WITH_PARENT + ["sh", "-c", 'hostname "$0" && exec "$@"', self.host]
        with open(self._log, "ab") as log:
            self._child = subprocess.Popen(named + self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                           cwd=self._log.parent, start_new_session=True)

    def send(self, number: signal.Signals) -> None:
        if self._child is None or self.pid is None:
            raise LabError(f"{self.name} is not running. Start it with `restart {self.name}`.")
        self._child.send_signal(number)

    async def end(self) -> None:
        if self.pid is not None:
            self.send(signal.SIGKILL)
        while self.pid is not None:
            await asyncio.sleep(0.01)

    def check_running(self) -> None:
        if self.pid is None:
            raise LabError(f"{self.name} ended:\n{self._log.read_text(errors='replace')[-1500:]}")

    def usage(self) -> tuple[float, int]:
        """CPU seconds so far and resident bytes; zeros when it is not running."""
        try:
            fields = Path(f"/proc/{self.pid}/stat").read_text(encoding="utf-8").rpartition(")")[2].split()
        except OSError:
            return 0.0, 0
        ticks = int(fields[11]) + int(fields[12])
        return ticks / os.sysconf("SC_CLK_TCK"), int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
