"""An independent record of what the lab did, of elections, binds and starts, for tests to compare Leaseline with."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from datetime import datetime

from .api import Api, Json
from .errors import LabError
from .plan import CONTROLLER_MANAGER, SCHEDULER, SECOND_SCHEDULER


class Lease:
    """Every state of one election's Lease that was seen."""

    def __init__(self, namespace: str, name: str) -> None:
        self.collection = f"/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases"
        self.name = name
        self.records: list[Json] = []

    @property
    def holder(self) -> str:
        """The holder's host name, or nothing between a release and the next holder."""
        identity: str = self.records[-1].get("holderIdentity", "") if self.records else ""
        return identity.rpartition("_")[0]

    @property
    def renewed_at(self) -> float:
        """The Lease's `renewTime` in Unix time, or 0 before there is a Lease."""
        if not self.records or "renewTime" not in self.records[-1]:
            return 0.0
        return datetime.fromisoformat(self.records[-1]["renewTime"].replace("Z", "+00:00")).timestamp()

    def note(self, spec: Json) -> None:
        if not self.records or self.records[-1] != {"seenAt": self.records[-1]["seenAt"], **spec}:
            self.records.append({"seenAt": time.time(), **spec})


class Witness:
    def __init__(self, api: Api, scheduler_namespace: str, on_bound: Callable[[Json], None]) -> None:
        self.leases = {SCHEDULER: Lease(scheduler_namespace, "kube-scheduler"),
                       SECOND_SCHEDULER: Lease(scheduler_namespace, SECOND_SCHEDULER),
                       CONTROLLER_MANAGER: Lease("kube-system", "kube-controller-manager")}
        self.actions: list[Json] = []
        self.created_at: dict[str, float] = {}
        self.bound_at: dict[str, float] = {}
        self.started_at: dict[str, float] = {}
        self._on_bound = on_bound
        self._api = api
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, *, poll_lease: bool = False) -> None:
        """Lists anew and follows from there. What was seen before is kept.

        `poll_lease` is for an API server whose watches have gone quiet, since etcd went back in time under it."""
        self.stop()
        follow = self._poll_leases if poll_lease else self._follow_leases
        collections = {lease.collection for lease in self.leases.values()}
        self._tasks = [asyncio.create_task(follow(collection)) for collection in collections]
        self._tasks.append(asyncio.create_task(self._follow_pods()))

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _follow_leases(self, collection: str) -> None:
        leases = {lease.name: lease for lease in self.leases.values() if lease.collection == collection}
        async for _, seen in self._api.watch(collection):
            if lease := leases.get(seen["metadata"]["name"]):
                lease.note(seen["spec"])

    async def _poll_leases(self, collection: str) -> None:
        while True:
            for lease in self.leases.values():
                if lease.collection == collection and lease.records:
                    with contextlib.suppress(LabError):
                        lease.note((await self._api.get(f"{collection}/{lease.name}"))["spec"])
            await asyncio.sleep(0.1)

    async def _follow_pods(self) -> None:
        async for _, pod in self._api.watch("/api/v1/namespaces/default/pods"):
            uid, status = pod["metadata"]["uid"], pod["status"]
            self.created_at.setdefault(uid, time.time())
            if pod["spec"].get("nodeName") and uid not in self.bound_at:
                self.bound_at[uid] = time.time()
                self._on_bound(pod)
            if status.get("containerStatuses"):
                self.started_at.setdefault(uid, time.time())
