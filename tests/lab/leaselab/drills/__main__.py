"""Runs the drills, and prints their scorecard."""

import argparse
import dataclasses
import json
import random
import shlex
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..errors import LabError, exit_status
from . import bottlenecks, controls, incidents, scorecard
from .running_lab import RunningLab
from .scene import Drill, Scene, Truth

_GROUPS = {"bottlenecks": bottlenecks.DRILLS, "incidents": incidents.DRILLS, "pairs": incidents.PAIRS,
           "controls": controls.DRILLS}
_TRUTHS_LOCK = threading.Lock()


@dataclasses.dataclass(frozen=True)
class _Job:
    seed: int
    group: str
    drill: Drill

    def __str__(self) -> str:
        return f"{self.seed} {self.drill.name}"


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="diagnosis", description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+", metavar="SEED", help="draws the hosts, the timing and the load")
    parser.add_argument("--program", type=Path, required=True, help="the leaseline to try")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="drills, or groups of them",
                        choices=[*_GROUPS, *(drill.name for group in _GROUPS.values() for drill in group)])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the recordings and their truths in DIR/SEED")
    parser.add_argument("--labs", type=int, default=2, choices=range(1, 9),
                        help="how many run the light drills side by side (default: 2)")
    parser.add_argument("--up", type=shlex.split, default=[], metavar="FLAGS",
                        help="more flags for each lab, as in --up='--version 1.17.2'")
    return parser.parse_args()


def _keep_truth(path: Path, name: str, truth: Truth) -> None:
    with _TRUTHS_LOCK:
        truths = json.loads(path.read_text()) if path.exists() else {}
        path.write_text(json.dumps({**truths, name: dataclasses.asdict(truth)}, indent=1, sort_keys=True) + "\n")


def _play(job: _Job, lab: RunningLab, options: argparse.Namespace) -> scorecard.Score:
    recording = options.keep / str(job.seed) / job.group / f"{job.drill.name}.leaseline"
    recording.parent.mkdir(parents=True, exist_ok=True)
    recording.unlink(missing_ok=True)
    scene = Scene(lab, str(job), options.program, recording)
    lab.run("starts", 200, 1200)
    try:
        job.drill.play(scene)
    finally:
        scene.end()
    _keep_truth(recording.parent.with_suffix(".json"), job.drill.name, scene.truth)
    summary = subprocess.run([options.program, "summary", recording, "--json"], check=True, capture_output=True).stdout
    return scorecard.score(str(job), scene.truth, json.loads(summary), scene.told)


def _work(jobs: Iterator[_Job], options: argparse.Namespace, lab_folder: Path) -> list[scorecard.Score]:
    """Takes one job after another. Those that need a lab of their own must come first."""
    scores = []
    lab: RunningLab | None = None
    try:
        for job in jobs:
            own = job.drill.flags
            try:
                if lab:
                    lab.heal()
                else:
                    flags = own(random.Random(str(job))) if own else ()
                    lab = RunningLab(lab_folder, (*options.up, *map(str, flags)))
                scores.append(_play(job, lab, options))
            except LabError as error:
                raise LabError(f"The drill {job.drill.name} with the seed {job.seed} failed: {error}") from error
            print(scores[-1], flush=True)
            if own:
                lab.end()
                lab = None
    finally:
        if lab:
            lab.end()
    return scores


def main() -> int:
    options = _parse()
    jobs = [_Job(seed, group, drill) for seed in options.seeds for group, drills in _GROUPS.items()
            for drill in drills if not options.only or {group, drill.name} & set(options.only)]
    alone = sorted((job for job in jobs if job.drill.flags or job.drill.is_heavy), key=lambda job: not job.drill.flags)
    light = iter([job for job in jobs if job not in alone])
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.labs) as pool:
        options.keep = options.keep or Path(scratch)
        scores = _work(iter(alone), options, Path(scratch, "lab"))
        workers = [pool.submit(_work, light, options, Path(scratch, f"lab-{each}")) for each in range(options.labs)]
        table, is_met = scorecard.table_of(scores + [each for worker in workers for each in worker.result()])
    print(f"\n{table}")
    return 0 if is_met else 3


if __name__ == "__main__":
    sys.exit(exit_status("diagnosis", main))
