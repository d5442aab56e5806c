"""Runs the drills, and prints their scorecard."""

import argparse
import dataclasses
import json
import queue
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..errors import LabError, exit_status
from . import bottlenecks, controls, incidents, scorecard
from .running_lab import RunningLab
from .scene import Drill, Scene

_GROUPS = {"bottlenecks": bottlenecks.DRILLS, "incidents": incidents.DRILLS, "pairs": incidents.PAIRS,
           "controls": controls.DRILLS}


@dataclasses.dataclass(frozen=True)
class _Job:
    seed: int
    group: str
    drill: Drill


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="diagnosis", description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+", metavar="SEED", help="draws the hosts, the timing and the load")
    parser.add_argument("--program", type=Path, required=True, help="the leaseline to try")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="drills, or groups of them",
                        choices=[*_GROUPS, *(drill.name for group in _GROUPS.values() for drill in group)])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep each recording and its truth in DIR/SEED")
    parser.add_argument("--labs", type=int, default=2, choices=range(1, 9), help="side by side (default: 2)")
    return parser.parse_args()


def _play(job: _Job, lab: RunningLab, program: Path, folder: Path) -> scorecard.Score:
    recording = folder / str(job.seed) / job.group / f"{job.drill.name}.leaseline"
    recording.parent.mkdir(parents=True, exist_ok=True)
    recording.unlink(missing_ok=True)
    scene = Scene(lab, f"{job.seed} {job.drill.name}", program, recording)
    lab.run("starts", 200, 1200)
    try:
        job.drill.play(scene)
    finally:
        scene.end()
    scene.wait_for_jobs()
    truth_file = recording.parent.with_suffix(".jsonl")
    with truth_file.open("a") as truths:
        truths.write(json.dumps({"drill": job.drill.name, **dataclasses.asdict(scene.truth)}) + "\n")
    summary = subprocess.run([program, "summary", recording, "--json"], check=True, capture_output=True).stdout
    return scorecard.score(f"{job.seed} {job.drill.name}", scene.truth, json.loads(summary), scene.told)


def _work(jobs: queue.SimpleQueue[_Job | None], program: Path, folder: Path, lab_folder: Path) -> list[scorecard.Score]:
    scores = []
    lab: RunningLab | None = None
    try:
        while job := jobs.get():
            own = job.drill.flags
            if lab and own:
                lab.end()
            if own or not lab:
                flags = own(random.Random(f"{job.seed} {job.drill.name}")) if own else ()
                lab = RunningLab(lab_folder, tuple(map(str, flags)))
            else:
                lab.heal()
            try:
                scores.append(_play(job, lab, program, folder))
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
    wanted = [_Job(seed, group, drill) for seed in options.seeds for group, drills in _GROUPS.items()
              for drill in drills if not options.only or {group, drill.name} & set(options.only)]
    jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
    for job in [*sorted(wanted, key=lambda each: each.drill.flags is None), *[None] * options.labs]:
        jobs.put(job)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.labs) as pool:
        folder = options.keep or Path(scratch)
        workers = [pool.submit(_work, jobs, options.program, folder, Path(scratch, f"lab-{each}"))
                   for each in range(options.labs)]
        table, is_met = scorecard.table_of([each for worker in workers for each in worker.result()])
    print(f"\n{table}")
    return 0 if is_met else 3


if __name__ == "__main__":
    sys.exit(exit_status("diagnosis", main))
