"""Fills etcd to a share of its quota, with keys that no API server reads or caches."""

import asyncio
import base64
import re
import secrets

import aiohttp

from ..api import Json
from ..cluster import Cluster
from ..errors import LabError
from ..plan import ETCD, ETCD_CLIENT_PORT, Replica

_MOST_BYTES = 256 * 2**20
_COMMIT_SECONDS = 0.15  # The file grows only when etcd commits, which it does each 100 ms.
_OUT_OF_SPACE = 429


async def fill(cluster: Cluster, percent: float) -> Json:
    """Writes until the leader's database has that size. At 100, it writes until etcd refuses and raises its alarm."""
    member = cluster.leader_of(ETCD)
    if member is None:
        raise LabError("etcd has no leader, so nothing can be written. Try `wait-leader --of etcd` first.")
    size, quota = await _size_and_quota(cluster, member)
    goal = quota * percent / 100
    if goal > _MOST_BYTES:
        raise LabError(f"That would be {goal / 2**20:.0f} MiB for each member, and the lab writes "
                       f"{_MOST_BYTES // 2**20} at most. Start it with a smaller `up --etcd-quota`.")
    value_bytes = min(quota // 500, 128 * 1024)
    full = False
    async with aiohttp.ClientSession(f"http://{member.address}:{ETCD_CLIENT_PORT}",
                                     timeout=aiohttp.ClientTimeout(total=30)) as session:
        while not full and (size < goal or percent == 100):
            # A value takes more room than its bytes, so each round goes only a part of the way.
            count = min(max(1, int(goal - size) // 3 // value_bytes), 50)
            full = not all(await asyncio.gather(*(_put(session, value_bytes) for _ in range(count))))
            await asyncio.sleep(_COMMIT_SECONDS)
            size, _ = await _size_and_quota(cluster, member)
    return {"member": member.name, "sizeBytes": size, "quotaBytes": quota, "refusesWrites": full}


async def _size_and_quota(cluster: Cluster, member: Replica) -> tuple[int, int]:
    values = dict(re.findall(r"^(\w+) (\S+)$", await cluster.direct.get(member, "/metrics"), re.MULTILINE))
    return int(float(values["etcd_mvcc_db_total_size_in_bytes"])), int(float(values["etcd_server_quota_backend_bytes"]))


async def _put(session: aiohttp.ClientSession, value_bytes: int) -> bool:
    """False if etcd is out of space."""
    entry = {"key": f"/lab-ballast/{secrets.token_hex(8)}".encode(), "value": bytes(value_bytes)}
    try:
        async with session.post("/v3/kv/put", json={field: base64.b64encode(data).decode()
                                                    for field, data in entry.items()}) as reply:
            if reply.status not in (200, _OUT_OF_SPACE):
                raise LabError(f"etcd refused a write: {reply.status} {(await reply.text())[:400]}")
            return reply.status == 200
    except (aiohttp.ClientError, asyncio.TimeoutError) as error:
        raise LabError(f"etcd did not answer a write: {error!r}") from error
