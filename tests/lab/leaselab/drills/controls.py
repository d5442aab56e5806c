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
    scene.lab.run("pods", scene.random.randint(600, 1000), "--bound")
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


DRILLS = [
    Drill("idle", _idle),
    Drill("steady-load", _steady_load),
    Drill("short-burst", _short_burst),
    Drill("mass-deletion", _mass_deletion),
    Drill("compaction", _compaction),
    Drill("poor-link", _poor_link),
]
