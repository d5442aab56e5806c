"""Leases that are not for an election: each worker node keeps one of its own in kube-system, as some node agents do."""

import asyncio
import contextlib
from datetime import datetime, timezone

from ..api import Api
from ..errors import LabError

_LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
_DURATION_SECONDS = 8
_RENEWAL_SECONDS = 2


def _now() -> str:
    return datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


class Heartbeats:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._created: set[str] = set()
        self._renewals: dict[str, asyncio.Task[None]] = {}

    async def keep(self, nodes: list[str]) -> None:
        """Renews these nodes' Leases from now on, and creates those that are missing."""
        await asyncio.gather(*(self._create(node) for node in nodes if node not in self._created))
        for number, node in enumerate(nodes):
            if node not in self._renewals:
                self._renewals[node] = asyncio.create_task(self._renew(node, _RENEWAL_SECONDS * number / len(nodes)))

    def drop(self, node: str) -> None:
        if node not in self._renewals:
            raise LabError(f"No heartbeat of {node} is being renewed. Start some with `heartbeats COUNT`.")
        self._renewals.pop(node).cancel()

    def forget_all(self) -> None:
        for node in list(self._renewals):
            self.drop(node)
        self._created.clear()

    async def _create(self, node: str) -> None:
        uid = (await self._api.get(f"/api/v1/nodes/{node}"))["metadata"]["uid"]
        await self._api.create(_LEASES, {
            "metadata": {"name": f"heartbeat-{node}",
                         "ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": node, "uid": uid}]},
            "spec": {"holderIdentity": node, "leaseDurationSeconds": _DURATION_SECONDS, "renewTime": _now()},
        })
        self._created.add(node)

    async def _renew(self, node: str, first_after: float) -> None:
        await asyncio.sleep(first_after)
        while True:
            # The API server may be down for a while.
            with contextlib.suppress(LabError):
                await self._api.patch(f"{_LEASES}/heartbeat-{node}", {"spec": {"renewTime": _now()}})
            await asyncio.sleep(_RENEWAL_SECONDS)
