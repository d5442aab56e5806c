"""A whole plane in a process of its own, which serves one drill after another."""

import json
import subprocess
import sys
import time
from pathlib import Path

from .. import command_line, supervisor
from ..api import Json
from ..errors import LabError
from ..plan import API_SERVER, CONTROLLER_MANAGER, ETCD, SCHEDULER


class RunningLab:
    def __init__(self, folder: Path, flags: tuple[str, ...]) -> None:
        self.folder, self.flags = folder, flags
        # It ends when its input closes, and so never outlives the drills.
        self._process = subprocess.Popen(
            [sys.executable, "-m", "leaselab", "--dir", str(folder), "up", "--whole-plane", "--until-eof", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        assert self._process.stdout
        if not self._process.stdout.readline():
            raise LabError(f"The lab did not start: {self._process.communicate()[1]}")

    def run(self, *words: object) -> str:
        return supervisor.send(command_line.parse(["--dir", str(self.folder), *map(str, words)]))

    def status(self) -> Json:
        status: Json = json.loads(self.run("status"))
        return status

    def heal(self) -> None:
        """Starts what has ended, from the lowest layer up, and waits for the leaders."""
        for component in (ETCD, API_SERVER, CONTROLLER_MANAGER, SCHEDULER):
            for name, process in self.status()["processes"].items():
                if process["component"] == component and process["pid"] is None:
                    self.run("restart", name)
        for component in (ETCD, CONTROLLER_MANAGER, SCHEDULER):
            self.run("wait-leader", "--of", component)
        # The pods' statuses and the standbys' caches follow a moment later.
        time.sleep(2)

    def end(self) -> None:
        self._process.communicate()
