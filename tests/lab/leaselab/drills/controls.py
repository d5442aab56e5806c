"""Healthy runs that look somewhat like trouble. Leaseline must name no bottleneck and no incident."""

from .scene import Drill, Scene


def _idle(scene: Scene) -> None:
    scene.record()
    scene.wait(14, 18)


def _steady_load(scene: Scene) -> None:
    rate = scene.random.randint(25, 40)
    scene.record()
    scene.lab.run("pods", 20 * rate, "--rate", rate)
    scene.wait(2, 4)


def _short_burst(scene: Scene) -> None:
    scene.record()
    scene.lab.run("pods", scene.random.randint(150, 260))
    scene.wait(12, 16)


def _mass_deletion(scene: Scene) -> None:
    scene.lab.run("pods", scene.random.randint(600, 1000), "--bound", "--fate", "hang")
    scene.record()
    scene.lab.run("delete-pods")
    scene.wait(10, 12)


def _compaction(scene: Scene) -> None:
    scene.record_under_load()
    scene.lab.run("compact-etcd")
    scene.wait(14, 18)


def _poor_link(scene: Scene) -> None:
    scene.record_under_load(scene.lab.run("link", "--delay", scene.random.randint(120, 300),
                                          "--rate", scene.random.randint(2, 5)))
    scene.wait(20, 24)
    scene.end()
    scene.lab.run("link", "stop")


def _near_the_limits(scene: Scene) -> None:
    """A little of each bottleneck."""
    scene.lab.run("webhook", scene.random.randint(20, 40))
    scene.lab.run("starts", 1500, 3000)
    scene.record_under_load()
    scene.lab.run("deployment", scene.random.randint(25, 50))
    scene.lab.run("pods", scene.random.randint(4, 8), "--unfit")
    scene.lab.run("pods", 30, "--rate", 3, "--anti-affinity", 5)
    scene.wait(10, 12)
    scene.end()
    scene.lab.run("webhook", 0)
    scene.lab.run("delete-pods", "--pending")


DRILLS = [
    Drill("idle", _idle),
    Drill("steady-load", _steady_load, is_heavy=True),
    Drill("short-burst", _short_burst, is_heavy=True),
    Drill("mass-deletion", _mass_deletion, is_heavy=True),
    Drill("compaction", _compaction),
    Drill("poor-link", _poor_link),
    # Beside other labs, its webhook gets so little CPU that it is truly slow.
    Drill("near-the-limits", _near_the_limits, is_heavy=True),
]
