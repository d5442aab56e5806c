"""What a running lab does on request. Each command takes the parsed command line and returns what to print."""

import asyncio
import json
import secrets
import signal
import time
from argparse import Namespace

from . import objects, programs
from .cluster import Cluster
from .errors import LabError
from .plan import GATEWAY_PORT, LINK_PORT, SECOND_SCHEDULER, STORE_PORTS
from .process import Process

SIGNALS = {"kill": signal.SIGKILL, "term": signal.SIGTERM, "stop": signal.SIGSTOP, "cont": signal.SIGCONT}


def _process(cluster: Cluster, name: str) -> Process:
    if name == "leader":
        name = cluster.leader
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
        return cluster.leader != options.other_than and await cluster.has_leader()

    await cluster.wait_for("a leader", elected, seconds=300)
    return cluster.leader


async def link(cluster: Cluster, options: Namespace) -> str:
    if options.action is None:
        opened = cluster.open_link()
        opened.round_trip_seconds = options.delay / 1000
        opened.bytes_per_second = options.rate * 1e6 / 8
        return str(programs.relayed_kubeconfig(cluster.plan, "kubeconfig-link", LINK_PORT))
    if options.delay or options.rate:
        raise LabError(f"`link {options.action}` takes no --delay or --rate. Set them with `link` alone.")
    if cluster.link is None:
        raise LabError("There is no link. Start one with `link`.")
    if options.action == "pause":
        cluster.link.pause()
    elif options.action == "resume":
        cluster.link.resume()
    elif options.action == "cut":
        await cluster.link.cut()
    else:
        await cluster.stop_link()
    return f"link: {options.action}"


async def gateway(cluster: Cluster, options: Namespace) -> str:
    if options.action == "stop":
        if "gateway" not in cluster.processes:
            raise LabError("There is no gateway. Start one with `gateway`.")
        await cluster.processes.pop("gateway").end()
        return "the gateway is down"
    await cluster.start_gateway(buffered=not options.unbuffered, passes_upgrades=not options.drop_upgrade)
    # nginx ends the TLS connection, so a client certificate would not reach the API server.
    return str(programs.relayed_kubeconfig(cluster.plan, "kubeconfig-gateway", GATEWAY_PORT, like="kubeconfig-token"))


async def snapshot(cluster: Cluster, _: Namespace) -> str:
    cluster.take_snapshot()
    return "kept a copy of etcd's data"


async def restore(cluster: Cluster, options: Namespace) -> str:
    await cluster.restore(only_etcd=options.only_etcd)
    return "etcd has its older data again"


async def replace(cluster: Cluster, options: Namespace) -> str:
    await cluster.replace(options.nodes)
    return "a new cluster is up"


async def second_scheduler(cluster: Cluster, _: Namespace) -> str:
    await cluster.add_second_scheduler()
    return SECOND_SCHEDULER


async def elections(cluster: Cluster, _: Namespace) -> str:
    await cluster.switch_elections_off()
    return cluster.leader


async def heartbeats(cluster: Cluster, options: Namespace) -> str:
    if options.drop:
        cluster.heartbeats.drop(options.drop)
        return f"heartbeat-{options.drop} is no longer renewed"
    await cluster.add_workers(max(0, options.count - cluster.count_workers("w")), "w", "linux")
    await cluster.heartbeats.keep([f"w-{number}" for number in range(1, options.count + 1)])
    return f"renewing {options.count} heartbeats"


async def nodes(cluster: Cluster, options: Namespace) -> str:
    await cluster.add_workers(options.count, "win" if options.os == "windows" else "w", options.os, options.realistic)
    return f"created {options.count} nodes"


async def node_state(cluster: Cluster, options: Namespace) -> str:
    patch = {"status": {"conditions": [objects.ready_condition(options.state == "ready")]}}
    await asyncio.gather(*(cluster.api.patch(f"/api/v1/nodes/{name}/status", patch) for name in options.names))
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
        if options.claim:
            objects.add_claim(pod, options.claim)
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


async def start_store(cluster: Cluster, options: Namespace) -> str:
    await cluster.add_store(options.command, options.lease_series)
    return cluster.plan.store_url(options.command)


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
    waits = [bound - seen.created_at[uid] for uid, bound in seen.bound_at.items() if uid in seen.created_at]
    return json.dumps({"leases": seen.leases, "created": sorted(seen.created_at.values()),
                       "bound": sorted(seen.bound_at.values()), "longestWait": max(waits, default=None)})


HANDLERS = {
    **{name: send_signal for name in SIGNALS},
    "restart": restart, "cut-off": cut_off, "wait-leader": wait_leader,
    "nodes": nodes, "node-state": node_state, "pods": pods,
    "wait-bound": wait_bound, "metrics-server": set_metrics_server, "status": status, "witness": witness,
    **{name: start_store for name in STORE_PORTS}, "link": link, "gateway": gateway,
    "snapshot": snapshot, "restore": restore, "replace": replace,
    "second-scheduler": second_scheduler, "elections": elections, "heartbeats": heartbeats,
}
