"""One drill while it runs: its lab, its recorder, and the truth about what it has caused."""

import random
import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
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
    # Ids that are true as well, and that Leaseline may give or not.
    also_true: list[str] = field(default_factory=list)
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
        self._background = ThreadPoolExecutor(8)
        self._jobs: list[Future[str]] = []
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
        self._jobs.append(self._background.submit(self._keep_loading, self.random.randint(3, 8)))
        self.record(kubeconfig)

    def meanwhile(self, *words: object) -> None:
        self._jobs.append(self._background.submit(self.lab.run, *words))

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

    def wait_for_jobs(self) -> None:
        for job in self._jobs:
            job.result()
        self._background.shutdown()

    def _listen(self) -> None:
        assert self._recorder and self._recorder.stderr
        for line in self._recorder.stderr:
            if told := re.search(r"  (?:Incident|Bottleneck) ([a-z-]+): ", line):
                self.told.append((time.time(), told[1]))

    def _keep_loading(self, rate: int) -> str:
        """A batch that fails in an outage is not made up for, as a load tool gives up too."""
        def create() -> None:
            try:
                self.lab.run("pods", 2 * rate, "--rate", rate)
            except LabError:
                pass

        while not self._ending.is_set():
            threading.Thread(target=create, daemon=True).start()
            self._ending.wait(2)
        return ""


@dataclass(frozen=True)
class Drill:
    name: str
    play: Callable[[Scene], None]
    # The flags of `lab up`, which may be drawn from the seed. A drill that has some gets a new lab.
    flags: Callable[[random.Random], tuple[object, ...]] | None = None


def name_of(component: str, host: str) -> str:
    """Of that process, in the lab's commands."""
    return host if component == SCHEDULER else f"{component}-{host}"
