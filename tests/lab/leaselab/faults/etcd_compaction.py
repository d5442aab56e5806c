"""Compacts etcd, as an API server does every five minutes."""

import aiohttp

from ..cluster import Cluster
from ..errors import LabError
from ..plan import ETCD, ETCD_CLIENT_PORT


async def compact(cluster: Cluster) -> int:
    """Returns the revision up to which the history is gone."""
    member = cluster.leader_of(ETCD)
    if member is None:
        raise LabError("etcd has no leader, so it can't compact. Try `wait-leader --of etcd` first.")
    try:
        async with aiohttp.ClientSession(f"http://{member.address}:{ETCD_CLIENT_PORT}", raise_for_status=True,
                                         timeout=aiohttp.ClientTimeout(total=30)) as session:
            async with session.post("/v3/maintenance/status", json={}) as reply:
                revision = int((await reply.json())["header"]["revision"])
            async with session.post("/v3/kv/compaction", json={"revision": revision, "physical": True}):
                return revision
    except aiohttp.ClientError as error:
        raise LabError(f"etcd did not compact: {error}") from error
