"""What a running lab does on request. Each command takes the parsed command line and returns what to print."""

import asyncio
import json
import secrets
import signal
import time
from argparse import Namespace

from . import objects
from .cluster import Cluster
from .errors import LabError
from .process import Process

SIGNALS = {"kill": signal.SIGKILL, "term": signal.SIGTERM, "stop": signal.SIGSTOP, "cont": signal.SIGCONT}


def _process(cluster: Cluster, name: str) -> Process:
    if name == "leader":
        name = cluster.witness.leader
        if not name:
            raise LabError("Nobody holds the scheduler's Lease right now. Try `wait-leader` first.")
    if name not in cluster.processes:
        raise LabError(f"No process is called {name}. Choose leader, {', '.join(cluster.processes)}.")
    return cluster.processes[name]


async def send_signal(cluster: Cluster, options: Namespace) -> str:
    process = _process(cluster, options.process)
    process.send(SIGNALS[options.command])
    return process.name


async def restart(cluster: Cluster, options: Namespace) -> str:
    process = _process(cluster, options.process)
    await process.end()
    await cluster.launch(process.name)
    return process.name


async def cut_off(cluster: Cluster, options: Namespace) -> str:
    name = _process(cluster, options.process).name
    if name not in cluster.plan.hosts:
        raise LabError("Only a scheduler can be cut off.")
    await cluster.cut_off(name)
    return name


async def wait_leader(cluster: Cluster, options: Namespace) -> str:
    async def elected() -> bool:
        leader = cluster.witness.leader
        return leader not in ("", options.other_than) and cluster.processes[leader].pid is not None

    await cluster.wait_for("a leader", elected, seconds=300)
    return cluster.witness.leader


async def nodes(cluster: Cluster, options: Namespace) -> str:
    await cluster.add_workers(options.count, "win" if options.os == "windows" else "w", options.os, options.realistic)
    return f"created {options.count} nodes"


async def node_state(cluster: Cluster, options: Namespace) -> str:
    status = {"status": {"conditions": [objects.ready_condition(options.state == "ready")]}}
    await asyncio.gather(*(cluster.api.patch(f"/api/v1/nodes/{name}/status", status) for name in options.names))
    return f"{len(options.names)} nodes are {options.state}"


async def pods(cluster: Cluster, options: Namespace) -> str:
    batch, start = secrets.token_hex(3), time.monotonic()
    requests = []
    for number in range(options.count):
        if options.rate:
            await asyncio.sleep(max(0.0, start + number / options.rate - time.monotonic()))
        pod = objects.load_pod(f"load-{batch}-{number}", fits=not options.unfit, gated=options.gated,
                               scheduler=options.scheduler_name)
        if options.padding:
            pod["metadata"]["annotations"] = {"lab.test/padding": "x" * 1000 * options.padding}
        if options.bound:
            pod["spec"]["nodeName"] = cluster.metrics_server.nodes[-1 - number % len(cluster.metrics_server.nodes)]
        requests.append(asyncio.create_task(cluster.api.create("/api/v1/namespaces/default/pods", pod)))
    failures = [result for result in await asyncio.gather(*requests, return_exceptions=True)
                if isinstance(result, BaseException)]
    if failures:
        raise LabError(f"{len(failures)} of {options.count} pods were not created. The first: {failures[0]}")
    return f"created {options.count} pods"


async def wait_bound(cluster: Cluster, options: Namespace) -> str:
    async def bound() -> bool:
        return bool(len(cluster.witness.bound_at) >= options.count)

    await cluster.wait_for(f"{options.count} binds", bound, seconds=300)
    return str(len(cluster.witness.bound_at))


async def set_metrics_server(cluster: Cluster, options: Namespace) -> str:
    cluster.metrics_server.mode = options.mode
    cluster.metrics_server.affected = options.nodes
    return f"metrics-server: {options.mode}"


async def start_prometheus(cluster: Cluster, options: Namespace) -> str:
    await cluster.add_prometheus(options.lease_series)
    return cluster.plan.prometheus_url


async def status(cluster: Cluster, _: Namespace) -> str:
    plan = cluster.plan
    return json.dumps({
        "version": plan.binaries.version, "server": plan.server, "kubectl": plan.binaries.paths["kubectl"],
        "leader": cluster.witness.leader,
        "pids": {name: process.pid for name, process in cluster.processes.items()},
        "schedulerUrls": {host: f"https://{plan.scheduler_address(host)}:{plan.scheduler_port}" for host in plan.hosts},
    }, indent=2)


async def witness(cluster: Cluster, _: Namespace) -> str:
    seen = cluster.witness
    return json.dumps({"leases": seen.leases, "created": sorted(seen.created_at.values()),
                       "bound": sorted(seen.bound_at.values())})


HANDLERS = {
    **{name: send_signal for name in SIGNALS},
    "restart": restart, "cut-off": cut_off, "wait-leader": wait_leader,
    "nodes": nodes, "node-state": node_state, "pods": pods,
    "wait-bound": wait_bound, "metrics-server": set_metrics_server, "status": status, "witness": witness,
    "prometheus": start_prometheus,
}
