"""A tiny priority level, and requests that overflow it, so that the API servers queue and reject."""

import asyncio
import contextlib
import functools
import time
from collections import Counter
from collections.abc import AsyncIterator

import aiohttp

from ..api import Api, Json
from ..cluster import Cluster
from ..errors import LabError
from ..plan import API_SERVER, SCHEDULER_USER, Replica
from ..waiting import wait_for

NAME = "lab-tiny"  # of the priority level, its flow schema, its one user and that user's role
_GROUP = "/apis/flowcontrol.apiserver.k8s.io"
_RBAC = "/apis/rbac.authorization.k8s.io/v1"
# It exists in every cluster, and is long enough to hold a seat while the rest of a wave arrives.
_LISTED = f"{_RBAC}/clusterroles"
_REQUESTS_IN_A_WAVE = 40
_SECONDS_BETWEEN_WAVES = 0.5
_CROWD = "lab-crowd"
# More than the level has seats and places in its queue.
_SLOW_UPLOADS = 14


async def overflow(cluster: Cluster, seconds: float) -> Json:
    """Sends waves of requests to each running API server, and counts the answers."""
    if cluster.plan.binaries.minor < 20:
        raise LabError("Priority and fairness needs Kubernetes 1.20 or later. Choose one with `up --version`.")
    level_uid = await _create_level(cluster.api)
    servers = await cluster.direct.ready(cluster.plan.replicas(API_SERVER))
    statuses: Counter[int] = Counter()
    async with _session(cluster) as session:
        try:
            for server in servers:
                await wait_for(f"{server.name} to use {NAME}",
                               functools.partial(_is_in_use, session, server, level_uid))
            started_at = time.time()
            while time.time() < started_at + seconds:
                wave = [_list(session, server) for server in servers for _ in range(_REQUESTS_IN_A_WAVE)]
                *replies, _ = await asyncio.gather(*wave, asyncio.sleep(_SECONDS_BETWEEN_WAVES))
                statuses.update(reply.status for reply in replies)
        except (aiohttp.ClientError, asyncio.TimeoutError) as error:
            raise LabError(f"An API server stopped answering during the burst: {error!r}") from error
    return {"priorityLevel": NAME, "from": started_at, "to": time.time(), "sent": statuses.total(),
            "served": statuses[200], "rejected": statuses[429]}


async def crowd_out(cluster: Cluster, seconds: float) -> None:
    """Puts the schedulers into the tiny level, and holds all its seats with uploads that do not end."""
    if not cluster.plan.own_identity or cluster.plan.binaries.minor < 20:
        raise LabError("Priority and fairness must apply to the schedulers. Start the lab with `up --own-identity`, "
                       "and Kubernetes 1.20 or later.")
    await _create_level(cluster.api)
    schemas = f"{_GROUP}/{(await cluster.api.get(_GROUP))['preferredVersion']['version']}/flowschemas"
    everything = {"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"], "namespaces": ["*"], "clusterScope": True}
    await cluster.api.create(schemas, {"metadata": {"name": _CROWD}, "spec": {
        "priorityLevelConfiguration": {"name": NAME}, "matchingPrecedence": 50,
        "rules": [{"subjects": [{"kind": "User", "user": {"name": user}} for user in (NAME, SCHEDULER_USER)],
                   "resourceRules": [everything]}]}})
    until = time.monotonic() + seconds
    async with _session(cluster) as session:
        await asyncio.gather(*(_hold_seat(session, server, until) for server in cluster.plan.replicas(API_SERVER)
                               for _ in range(_SLOW_UPLOADS)))
    await cluster.api.delete(f"{schemas}/{_CROWD}")


def _session(cluster: Cluster) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=cluster.direct.tls, limit=0),
                                 headers={"Impersonate-User": NAME, "Accept-Encoding": "identity"},
                                 timeout=aiohttp.ClientTimeout(total=60))


async def _hold_seat(session: aiohttp.ClientSession, server: Replica, until: float) -> None:
    async def body() -> AsyncIterator[bytes]:
        # A server reads this much of a body before it sends a refusal.
        yield b" " * 300_000
        await asyncio.sleep(until - time.monotonic())

    while time.monotonic() < until:
        with contextlib.suppress(aiohttp.ClientError):
            async with session.post(f"{server.url}/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                                    data=body(), headers={"Content-Type": "application/json"}):
                pass
        await asyncio.sleep(1)


async def _list(session: aiohttp.ClientSession, server: Replica) -> aiohttp.ClientResponse:
    async with session.get(server.url + _LISTED) as reply:
        await reply.read()
        return reply


async def _is_in_use(session: aiohttp.ClientSession, server: Replica, level_uid: str) -> bool:
    reply = await _list(session, server)
    return reply.status == 200 and reply.headers.get("X-Kubernetes-PF-PriorityLevel-UID") == level_uid


async def _create_level(api: Api) -> str:
    """Returns its UID. What an earlier burst has created is used again."""
    version = (await api.get(_GROUP))["preferredVersion"]["version"]
    user = {"kind": "User", "name": NAME}
    reads = {"verbs": ["list"], "apiGroups": ["rbac.authorization.k8s.io"], "resources": ["clusterroles"]}
    shares = "assuredConcurrencyShares" if version in ("v1beta1", "v1beta2") else "nominalConcurrencyShares"
    levels = f"{_GROUP}/{version}/prioritylevelconfigurations"
    bodies: dict[str, Json] = {
        f"{_RBAC}/clusterroles": {"rules": [reads]},
        f"{_RBAC}/clusterrolebindings": {"roleRef": {"kind": "ClusterRole", "name": NAME}, "subjects": [user]},
        levels: {"spec": {"type": "Limited", "limited": {
            shares: 1, "borrowingLimitPercent": 0,
            "limitResponse": {"type": "Queue", "queuing": {"queues": 1, "handSize": 1, "queueLengthLimit": 5}}}}},
        f"{_GROUP}/{version}/flowschemas": {"spec": {
            "priorityLevelConfiguration": {"name": NAME}, "matchingPrecedence": 500,
            "rules": [{"subjects": [{"kind": "User", "user": {"name": NAME}}],
                       "resourceRules": [{**reads, "clusterScope": True}]}]}},
    }
    for collection, body in bodies.items():
        if not await api.answers(f"{collection}/{NAME}"):
            await api.create(collection, {"metadata": {"name": NAME}, **body})
    return str((await api.get(f"{levels}/{NAME}"))["metadata"]["uid"])
