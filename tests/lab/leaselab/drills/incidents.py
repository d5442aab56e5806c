"""Drills that break one part, or two at once."""

import functools

from ..plan import API_SERVER, CONTROLLER_MANAGER, ETCD, SCHEDULER
from .scene import HOSTS, Drill, Scene, name_of

_SIGNALS = {"killed": "kill", "stopped": "term", "frozen": "stop"}
_HOLDERS = {"kill": "process-exited", "term": "process-stopped", "stop": "process-hung"}


def _break(scene: Scene, component: str, signal: str, other_than: str = "") -> str:
    """Returns the host."""
    host = scene.choose_host(component, other_than)
    own_cause = {ETCD: "etcd-member-down", API_SERVER: "api-server-down"}.get(component)
    scene.expect(own_cause if own_cause and signal != "term" else _HOLDERS[signal], host)
    scene.lab.run(signal, name_of(component, host))
    return host


def _one_process(component: str, signal: str, scene: Scene) -> None:
    scene.record_under_load()
    name = name_of(component, _break(scene, component, signal))
    scene.wait(19, 23)
    # In half of the runs, the recording ends before the process is back.
    if scene.random.random() < 0.5:
        scene.end()
    scene.lab.run("restart", name)
    scene.wait(3, 5)


def _stopped_api_server(scene: Scene) -> None:
    """It closes its port, and waits for its watches until the kubelet kills it. Only that tells it from a crash."""
    scene.record_under_load()
    host = scene.choose_host(API_SERVER)
    scene.truth.parts.append("api-server-down")
    scene.lab.run("term", name_of(API_SERVER, host))
    scene.wait(12, 18)
    scene.expect("process-stopped", host)
    scene.lab.run("restart", name_of(API_SERVER, host))
    scene.wait(4, 6)


def _frozen_etcd(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("etcd-unavailable", "etcd")
    scene.lab.run("stop", ETCD)
    scene.wait(12, 18)
    scene.lab.run("cont", ETCD)
    scene.wait(10, 14)


def _lost_quorum(scene: Scene) -> None:
    scene.record_under_load()
    names = [name_of(ETCD, host) for host in scene.random.sample(HOSTS, 2)]
    scene.expect("etcd-unavailable", "etcd")
    scene.truth.parts.append("etcd-member-down")
    for name in names:
        scene.lab.run("kill", name)
    scene.wait(12, 18)
    for name in names:
        scene.lab.run("restart", name)
    scene.wait(10, 14)


def _small_quota(scene: Scene) -> None:
    scene.record_under_load()
    scene.lab.run("fill-etcd", 100)
    scene.expect("etcd-full", "etcd")
    scene.wait(20, 24)


def _overload(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("api-server-overloaded", "api-server")
    scene.expect("api-fairness", "lab-tiny")
    scene.lab.run("crowd-out", "--seconds", scene.random.randint(16, 22))
    scene.wait(8, 10)


def _lost_host(scene: Scene) -> None:
    scene.record_under_load()
    host = scene.choose_host(SCHEDULER)
    scene.expect("host-down", host)
    scene.truth.parts += ["etcd-member-down", "api-server-down", "process-hung"]
    scene.lab.run("host", "lose", host)
    scene.wait(26, 32)
    if scene.random.random() < 0.5:
        scene.end()
    scene.lab.run("host", "boot", host)
    scene.wait(3, 5)


def _broken_link(action: str, scene: Scene) -> None:
    scene.record_under_load(scene.lab.run("link", "--delay", scene.random.randint(0, 40)))
    scene.lab.run("link", action)
    scene.wait(10, 18)
    # Until the link is back, nothing can tell it from a dead control plane.
    scene.expect("observer-offline", "leaseline")
    scene.lab.run("link", "resume")
    scene.wait(10, 14)
    scene.end()
    scene.lab.run("link", "stop")


def _rolling_restart(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("process-stopped", SCHEDULER)
    for host in scene.random.sample(HOSTS, 3):
        scene.lab.run("term", host)
        scene.wait(1, 2)
        scene.lab.run("restart", host)
        scene.wait(4, 6)


def _two_processes(first: tuple[str, str], second: tuple[str, str], scene: Scene) -> None:
    scene.record_under_load()
    host = _break(scene, *first)
    scene.wait(0, 6)
    other = _break(scene, *second, other_than=host)
    scene.wait(19, 22)
    scene.end()
    scene.lab.run("restart", name_of(first[0], host))
    scene.lab.run("restart", name_of(second[0], other))


def _webhook_and_crash(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("admission-webhook", "slow.lab.test")
    scene.lab.run("webhook", scene.random.randint(300, 900))
    scene.wait(2, 8)
    _break(scene, SCHEDULER, "kill")
    scene.wait(19, 22)
    scene.lab.run("webhook", 0)


DRILLS = [
    *(Drill(f"{state}-{component}", functools.partial(_one_process, component, signal))
      for component in (SCHEDULER, CONTROLLER_MANAGER, API_SERVER, ETCD) for state, signal in _SIGNALS.items()
      if (component, signal) != (API_SERVER, "term")),
    Drill("stopped-api-server", _stopped_api_server),
    Drill("frozen-etcd-cluster", _frozen_etcd),
    Drill("lost-quorum", _lost_quorum),
    Drill("small-quota", _small_quota, lambda draw: ("--etcd-quota", draw.randint(12, 24) * 1_000_000)),
    Drill("overload", _overload, lambda _: ("--own-identity",)),
    Drill("lost-host", _lost_host),
    Drill("cut-link", functools.partial(_broken_link, "cut")),
    Drill("silent-link", functools.partial(_broken_link, "pause")),
    Drill("rolling-restart", _rolling_restart),
]

PAIRS = [
    Drill("etcd-member-and-scheduler", functools.partial(_two_processes, (ETCD, "kill"), (SCHEDULER, "kill"))),
    Drill("api-server-and-controller-manager",
          functools.partial(_two_processes, (API_SERVER, "kill"), (CONTROLLER_MANAGER, "stop"))),
    Drill("webhook-and-scheduler", _webhook_and_crash),
]
