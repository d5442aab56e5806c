"""A host that loses its power: nothing on it answers, no connection is reset, and no kubelet reports it."""

from ..cluster import Cluster
from ..errors import LabError
from ..plan import API_SERVER, ETCD


def lose(cluster: Cluster, host: str) -> None:
    names = _names_on(cluster, host)
    cluster.lost_hosts.add(host)
    for name in names:
        if cluster.processes[name].pid is not None:
            cluster.processes[name].send("stop")


async def boot(cluster: Cluster, host: str) -> None:
    names = _names_on(cluster, host)
    await cluster.end(*names)
    cluster.lost_hosts.discard(host)
    for component in (ETCD, API_SERVER):
        await cluster.launch(*(name for name in names if name in cluster.names(component)))
    await cluster.launch(*(name for name in names if name not in cluster.names(ETCD, API_SERVER)))


def _names_on(cluster: Cluster, host: str) -> list[str]:
    if host not in cluster.plan.hosts:
        raise LabError(f"No host is called {host}. Choose {', '.join(cluster.plan.hosts)}.")
    return [name for name, replica in cluster.replicas.items() if replica.host == host]
