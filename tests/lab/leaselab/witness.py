"""An independent record of the scheduler's Lease and of binds, for tests to compare Leaseline with."""

import time

from .api import Api, Json


class Witness:
    def __init__(self, api: Api, lease_namespace: str) -> None:
        self.leases: list[Json] = []
        self.created_at: dict[str, float] = {}
        self.bound_at: dict[str, float] = {}
        self._api = api
        self._lease_namespace = lease_namespace

    @property
    def leader(self) -> str:
        """The holder's host, or nothing between a release and the next holder."""
        holder: str = self.leases[-1].get("holderIdentity", "") if self.leases else ""
        return holder.rpartition("_")[0]

    async def follow_lease(self) -> None:
        path = f"/apis/coordination.k8s.io/v1/namespaces/{self._lease_namespace}/leases"
        async for _, lease in self._api.watch(path):
            if lease["metadata"]["name"] == "kube-scheduler":
                self.leases.append({"seenAt": time.time(), **lease["spec"]})

    async def follow_pods(self) -> None:
        async for _, pod in self._api.watch("/api/v1/namespaces/default/pods"):
            self.created_at.setdefault(pod["metadata"]["uid"], time.time())
            if pod["spec"].get("nodeName"):
                self.bound_at.setdefault(pod["metadata"]["uid"], time.time())
