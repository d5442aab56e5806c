"""Starts the pods that have a node, as their kubelets would, after delays that a test chooses."""

import asyncio
import random

from ..api import Api, Json
from ..errors import LabError
from ..objects import timestamp

FATES = ("run", "succeed", "crash", "fail", "hang")


def _status(fate: str) -> Json:
    """`succeed` and `crash` end so soon that the phase is never Running. With `fail` the kubelet refuses the pod."""
    now = timestamp()
    if fate == "fail":
        return {"phase": "Failed", "reason": "OutOfpods", "startTime": now}
    ended = {"startedAt": now, "finishedAt": now, "exitCode": int(fate == "crash"),
             "reason": "Error" if fate == "crash" else "Completed"}
    state: Json = {"running": {"startedAt": now}} if fate == "run" else {"terminated": ended}
    return {"phase": {"run": "Running", "succeed": "Succeeded", "crash": "Failed"}[fate], "startTime": now,
            "containerStatuses": [{"name": "pause", "image": "pause", "imageID": "", "ready": fate == "run",
                                   "restartCount": 0, "state": state}]}


class PodStarts:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._seconds: tuple[float, float] | None = None
        self._random = random.Random(0)
        self._tasks: set[asyncio.Task[None]] = set()

    def set_delay(self, least: float, most: float) -> None:
        """In milliseconds, for the pods that get a node from now on."""
        self._seconds = least / 1000, most / 1000

    def note_bound(self, pod: Json) -> None:
        fate = pod["metadata"].get("labels", {}).get("fate", "run")
        if self._seconds is None or fate == "hang":
            return
        task = asyncio.create_task(self._start(pod["metadata"]["name"], fate, self._random.uniform(*self._seconds)))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _start(self, name: str, fate: str, seconds: float) -> None:
        await asyncio.sleep(seconds)
        while True:
            try:
                await self._api.patch(f"/api/v1/namespaces/default/pods/{name}/status", {"status": _status(fate)})
                return
            except LabError as error:
                if ": 404 " in str(error):
                    return
                await asyncio.sleep(0.5)
