"""One drill while it runs: its lab, its recorder, and the truth about what it has caused."""

import contextlib
import random
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import LabError
from ..plan import API_SERVER, CONTROLLER_MANAGER, ETCD, SCHEDULER
from .running_lab import RunningLab

HOSTS = ("cp-1", "cp-2", "cp-3")


@dataclass(frozen=True)
class Cause:
    """A bottleneck or an incident that a drill has caused."""

    id: str
    target: str
    shows_at: float  # the Unix time from which there is evidence of it
    rate: float | None = None


@dataclass
class Truth:
    causes: list[Cause] = field(default_factory=list)
    # Ids of a part of the cause, which Leaseline may give live until it sees the whole.
    parts: list[str] = field(default_factory=list)


class Scene:
    def __init__(self, lab: RunningLab, seed: str, program: Path, recording: Path) -> None:
        self.lab = lab
        self.random = random.Random(seed)
        self.truth = Truth()
        self.told: list[tuple[float, str]] = []  # when `record` printed each id
        self._command = [str(program), "record", "--output", str(recording)]
        self._recorder: subprocess.Popen[str] | None = None
        self._listener = threading.Thread(target=self._listen)
        self._ending = threading.Event()

    def record(self, kubeconfig: str | None = None) -> None:
        """Starts Leaseline with no flags, and lets it see a few healthy seconds."""
        self._recorder = subprocess.Popen(
            [*self._command, "--duration", "5m", "--kubeconfig", kubeconfig or str(self.lab.folder / "kubeconfig")],
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        self._listener.start()
        self.wait(5, 10)

    def record_under_load(self, kubeconfig: str | None = None) -> None:
        """With a light load that lasts until the drill ends."""
        threading.Thread(target=self._keep_loading, args=(self.random.randint(3, 8),)).start()
        self.record(kubeconfig)

    def wait(self, least: float, most: float) -> None:
        time.sleep(self.random.uniform(least, most))

    def expect(self, cause: str, target: str, *, after: float = 0, rate: float | None = None) -> None:
        """Call it just before the fault. `after` is the time until the fault has any effect."""
        self.truth.causes.append(Cause(cause, target, time.time() + after, rate))

    def leader_of(self, component: str) -> str:
        key = {ETCD: "etcdLeader", CONTROLLER_MANAGER: "controllerManagerLeader", SCHEDULER: "leader"}[component]
        return str(self.lab.status()[key])

    def choose_host(self, component: str, other_than: str = "") -> str:
        """The leader is as likely as the two others together."""
        leader = [] if component == API_SERVER else [self.leader_of(component)]
        return self.random.choice([host for host in (*HOSTS, *leader) if host != other_than])

    def end(self) -> None:
        """Ends the recording, and then the load. It may be called again."""
        if self._recorder is not None and self._recorder.returncode is None:
            self._recorder.send_signal(signal.SIGINT)
            self._recorder.wait()
            self._listener.join()
        self._ending.set()

    def _listen(self) -> None:
        assert self._recorder and self._recorder.stderr
        for line in self._recorder.stderr:
            if told := re.search(r"  (?:Incident|Bottleneck) ([a-z-]+): ", line):
                self.told.append((time.time(), told[1]))

    def _keep_loading(self, rate: int) -> None:
        """A batch that fails in an outage is not made up for, as a load tool gives up too."""
        def create() -> None:
            with contextlib.suppress(LabError):
                self.lab.run("pods", 2 * rate, "--rate", rate)

        while not self._ending.is_set():
            threading.Thread(target=create, daemon=True).start()
            self._ending.wait(2)


@dataclass(frozen=True)
class Drill:
    name: str
    play: Callable[[Scene], None]
    # The flags of `lab up`, which may be drawn from the seed. A drill that has some gets a new lab.
    flags: Callable[[random.Random], tuple[object, ...]] | None = None
    # Its load takes both cores, so no other lab may run beside it. Nor may one beside a lab that starts.
    is_heavy: bool = False


def name_of(component: str, host: str) -> str:
    """Of that process, in the lab's commands."""
    return host if component == SCHEDULER else f"{component}-{host}"
