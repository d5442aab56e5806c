"""Drills that bring one stage to its limit."""

import random

from ..plan import CONTROLLER_MANAGER, SCHEDULER
from .scene import Drill, Scene


def _limit_in(scene: Scene, flag: str, default: int) -> int:
    flags = scene.lab.flags
    return int(flags[flags.index(flag) + 1]) if flag in flags else default


def _scheduler_limit(scene: Scene) -> None:
    limit = _limit_in(scene, "--scheduler-qps", 50)
    rate = round(limit * scene.random.uniform(1.5, 1.9))
    scene.record()
    # The limiter's burst is twice its rate.
    scene.expect("scheduler-client-limit", scene.leader_of(SCHEDULER), after=2 * limit / (rate - limit), rate=limit)
    scene.lab.run("pods", rate * scene.random.randint(10, 14), "--rate", rate)
    scene.wait(8, 12)
    scene.lab.run("delete-pods", "--pending")


def _controller_limit(scene: Scene) -> None:
    limit = _limit_in(scene, "--controller-qps", 20)
    scene.record()
    scene.expect("controller-client-limit", scene.leader_of(CONTROLLER_MANAGER), rate=limit)
    scene.lab.run("deployment", limit * scene.random.randint(16, 20))
    scene.wait(22, 25)


def _costly_constraint(scene: Scene) -> None:
    scene.lab.run("pods", 1500, "--bound", "--fate", "hang")
    scene.record()
    scene.expect("scheduler-algorithm", scene.leader_of(SCHEDULER))
    scene.lab.run("pods", scene.random.randint(100, 140), "--rate", 12, "--anti-affinity", 700)
    scene.wait(10, 12)


def _small_priority_level(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("api-fairness", "lab-tiny")
    scene.lab.run("priority-level", "--seconds", scene.random.randint(8, 14))
    scene.wait(8, 10)


def _slow_webhook(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("admission-webhook", "slow.lab.test")
    scene.lab.run("webhook", scene.random.randint(250, 900))
    scene.wait(20, 24)
    scene.lab.run("webhook", 0)


def _slow_disk(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("etcd-disk", "etcd")
    scene.expect("etcd-slow", "etcd")
    scene.lab.run("slow-disk", scene.random.randint(120, 350))
    scene.wait(20, 24)
    scene.lab.run("slow-disk", 0)
    scene.wait(2, 6)


def _full_cluster(scene: Scene) -> None:
    scene.record_under_load()
    scene.expect("cluster-full", "nodes", after=2)
    scene.lab.run("pods", scene.random.randint(25, 60), "--rate", 5, "--unfit")
    scene.wait(10, 12)
    scene.end()
    scene.lab.run("delete-pods", "--pending")


def _slow_starts(scene: Scene) -> None:
    scene.record_under_load()
    seconds = scene.random.uniform(6, 9)
    scene.expect("node-start", "nodes", after=seconds)
    scene.lab.run("starts", 800 * seconds, 1200 * seconds)
    scene.wait(22, 25)


def _lower_scheduler_limit(draw: random.Random) -> tuple[object, ...]:
    return "--scheduler-qps", draw.choice((8, 15, 20, 30))


DRILLS = [
    Drill("scheduler-limit-default", _scheduler_limit, is_heavy=True),
    Drill("scheduler-limit-lowered", _scheduler_limit, _lower_scheduler_limit),
    Drill("controller-limit-default", _controller_limit, is_heavy=True),
    Drill("controller-limit-lowered", _controller_limit, lambda draw: ("--controller-qps", draw.choice((4, 8, 12)))),
    Drill("costly-constraint", _costly_constraint, lambda _: ()),
    Drill("small-priority-level", _small_priority_level),
    Drill("slow-webhook", _slow_webhook),
    Drill("slow-disk", _slow_disk),
    Drill("full-cluster", _full_cluster),
    Drill("slow-starts", _slow_starts),
]
