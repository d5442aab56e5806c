"""Keeps the status of a component's pod in step with its process, as a kubelet does."""

import asyncio
import hashlib

from ..api import Api, Json
from ..errors import LabError
from ..objects import timestamp
from ..process import Process, Run


class PodStatus:
    def __init__(self, api: Api, path: str, process: Process, addresses: Json) -> None:
        """`path` is the pod's, and `addresses` has its hostIP and podIP."""
        self._api, self._path, self._process, self._addresses = api, path, process, addresses
        self._first_run = len(process.runs) - 1  # Earlier runs were those of an earlier pod.
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Returns once the first status is written."""
        self._process.listeners.append(self._on_action)
        await self._write_until_accepted()
        self._task = asyncio.create_task(self._follow())

    def stop(self) -> None:
        self._process.listeners.remove(self._on_action)
        if self._task:
            self._task.cancel()

    def _on_action(self, action: Json) -> None:
        if action["action"] in ("start", "ready", "exit"):
            self._changed.set()

    async def _follow(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            await self._write_until_accepted()

    async def _write_until_accepted(self) -> None:
        while True:
            try:
                return await asyncio.wait_for(self._write(), 10)
            except (LabError, asyncio.TimeoutError):
                await asyncio.sleep(0.5)

    async def _write(self) -> None:
        pod = await self._api.get(self._path)
        # With the version in it, a patch that was stuck in a frozen API server can't undo a later one.
        await self._api.patch(f"{self._path}/status", {
            "metadata": {"resourceVersion": pod["metadata"]["resourceVersion"]},
            "status": self._status(pod["spec"]["containers"][0])})

    def _status(self, container: Json) -> Json:
        runs = self._process.runs[self._first_run:]
        run, created = runs[-1], timestamp(runs[0].started_at)
        ready = run.ready and run.finished_at is None
        readiness = {"status": str(ready), "lastTransitionTime": timestamp(),
                     **({} if ready else {"reason": "ContainersNotReady"})}
        return {
            "phase": "Running", "startTime": created, **self._addresses,
            "conditions": [*({"type": kind, "status": "True", "lastTransitionTime": created}
                             for kind in ("Initialized", "PodScheduled")),
                           *({"type": kind, **readiness} for kind in ("Ready", "ContainersReady"))],
            "containerStatuses": [{
                "name": container["name"], "image": container["image"], "imageID": container["image"],
                "containerID": self._container_id(run), "ready": ready, "started": ready,
                "restartCount": len(runs) - 1, "state": self._state(run),
                "lastState": self._state(runs[-2]) if len(runs) > 1 else {}}],
        }

    def _state(self, run: Run) -> Json:
        if run.finished_at is None:
            return {"running": {"startedAt": timestamp(run.started_at)}}
        return {"terminated": {"exitCode": run.exit_code, "reason": run.reason, "containerID": self._container_id(run),
                               "startedAt": timestamp(run.started_at), "finishedAt": timestamp(run.finished_at)}}

    def _container_id(self, run: Run) -> str:
        return "containerd://" + hashlib.sha256(f"{self._path} {run.started_at}".encode()).hexdigest()
