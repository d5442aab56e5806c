"""What a running lab does on request. Each command takes the parsed command line and returns what to print."""

import asyncio
import contextlib
import json
import secrets
import time
from argparse import Namespace

from . import objects, programs
from .api import Json
from .cluster import Cluster
from .errors import LabError
from .faults import etcd_compaction, etcd_quota, fairness, lost_host
from .faults.webhook import NAME as WEBHOOK_NAME
from .plan import CONTROLLER_MANAGER, ETCD, GATEWAY_PORT, LINK_PORT, SCHEDULER, SECOND_SCHEDULER, STORE_PORTS
from .process import SIGNALS, Process
from .waiting import wait_for

_LEADERS = {"leader": SCHEDULER,
            **{f"{component}-leader": component for component in (ETCD, CONTROLLER_MANAGER, SECOND_SCHEDULER)}}


def _processes(cluster: Cluster, name: str) -> list[Process]:
    """`name` is that of a process, of a leader, or of a component, which means all its replicas."""
    if name in _LEADERS:
        leader = cluster.leader_of(_LEADERS[name])
        if leader is None:
            raise LabError(f"No {_LEADERS[name]} leads right now. Try `wait-leader --of {_LEADERS[name]}` first.")
        name = leader.name
    names = [name] if name in cluster.processes else cluster.names(name)
    if not names:
        components = [replica.component for replica in cluster.replicas.values()]
        choices = dict.fromkeys([*cluster.processes, *components, *_LEADERS])
        raise LabError(f"No process is called {name}. Choose {', '.join(choices)}.")
    return [cluster.processes[name] for name in names]


def _one_process(cluster: Cluster, name: str) -> Process:
    processes = _processes(cluster, name)
    if len(processes) > 1:
        raise LabError(f"{name} has several replicas. Choose {', '.join(process.name for process in processes)}.")
    return processes[0]


def _leading_host(cluster: Cluster, component: str) -> str:
    leader = cluster.leader_of(component)
    return leader.host if leader else ""


async def send_signal(cluster: Cluster, options: Namespace) -> str:
    processes = _processes(cluster, options.process)
    # It is an error only if none of them runs.
    running = [process for process in processes if process.pid is not None] or processes
    for process in running:
        process.send(options.command)
    return "\n".join(process.name for process in running)


async def restart(cluster: Cluster, options: Namespace) -> str:
    processes = _processes(cluster, options.process)
    for process in processes:
        process.runs[-1].chosen_reason = options.reason
    names = [process.name for process in processes]
    await cluster.end(*names)
    await cluster.launch(*names)
    return "\n".join(names)


async def cut_off(cluster: Cluster, options: Namespace) -> str:
    name = _one_process(cluster, options.process).name
    if name not in cluster.names(SCHEDULER):
        raise LabError("Only a scheduler can be cut off.")
    await cluster.cut_off(name)
    return name


async def wait_leader(cluster: Cluster, options: Namespace) -> str:
    if not cluster.names(options.of):
        raise LabError(f"There is no {options.of}. Start one with `{options.of}`.")

    async def elected() -> bool:
        leader = cluster.leader_of(options.of)
        return (leader is not None and options.other_than not in (leader.name, leader.host)
                and await cluster.has_leader(options.of))

    await wait_for("a leader", elected, seconds=300)
    return _leading_host(cluster, options.of)


async def slow_disk(cluster: Cluster, options: Namespace) -> str:
    names = [f"{ETCD}-{name}" if name in cluster.plan.hosts else name for name in options.members or [ETCD]]
    members = {process.name: process for name in names for process in _processes(cluster, name)}
    if not set(members) <= set(cluster.names(ETCD)):
        raise LabError(f"Only etcd has a disk to slow. Choose {', '.join(cluster.names(ETCD))} or etcd-leader.")
    await asyncio.gather(*(cluster.slow_disks.set_delay(member, options.milliseconds) for member in members.values()))
    return "\n".join(members)


async def webhook(cluster: Cluster, options: Namespace) -> str:
    await cluster.webhook.set_delay(options.milliseconds)
    cluster.witness.actions.append({"at": time.time(), "action": "webhook", "process": WEBHOOK_NAME,
                                    "milliseconds": options.milliseconds})
    return WEBHOOK_NAME


async def priority_level(cluster: Cluster, options: Namespace) -> str:
    return json.dumps(await fairness.overflow(cluster, options.seconds))


async def crowd_out(cluster: Cluster, options: Namespace) -> str:
    await fairness.crowd_out(cluster, options.seconds)
    return fairness.NAME


async def compact_etcd(cluster: Cluster, _: Namespace) -> str:
    return f"compacted up to revision {await etcd_compaction.compact(cluster)}"


async def host(cluster: Cluster, options: Namespace) -> str:
    if options.action == "lose":
        lost_host.lose(cluster, options.name)
    else:
        await lost_host.boot(cluster, options.name)
    return str(options.name)


async def fill_etcd(cluster: Cluster, options: Namespace) -> str:
    return json.dumps(await etcd_quota.fill(cluster, options.percent))


async def metrics(cluster: Cluster, options: Namespace) -> str:
    name = _one_process(cluster, options.process).name
    if name not in cluster.replicas or not cluster.replicas[name].port:
        served = [replica.name for replica in cluster.replicas.values() if replica.port]
        raise LabError(f"{name} serves no metrics in this lab. Choose {', '.join(served)}.")
    return (await cluster.direct.get(cluster.replicas[name], "/metrics")).rstrip("\n")


async def deployment(cluster: Cluster, options: Namespace) -> str:
    if not cluster.plan.whole_plane:
        raise LabError("This lab runs no deployment controller. Start one with `up --whole-plane`.")
    name = f"load-{secrets.token_hex(3)}"
    await cluster.api.create("/apis/apps/v1/namespaces/default/deployments", objects.deployment(name, options.replicas))
    return name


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


async def second_scheduler(cluster: Cluster, options: Namespace) -> str:
    await cluster.add_second_scheduler(options.replicas, options.as_deployment)
    return "\n".join(cluster.names(SECOND_SCHEDULER))


async def elections(cluster: Cluster, _: Namespace) -> str:
    await cluster.switch_elections_off()
    return _leading_host(cluster, SCHEDULER)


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


async def churn_nodes(cluster: Cluster, options: Namespace) -> str:
    start, workers = time.monotonic(), cluster.count_workers("w")
    if workers == 0:
        raise LabError("There are no workers. Create some with `nodes`.")
    reports = []
    for number in range(int(options.rate * options.seconds)):
        await asyncio.sleep(max(0.0, start + number / options.rate - time.monotonic()))
        is_ready = number % 10 != 0 or number // workers % 2 == 1
        patch = {"status": {"conditions": [objects.ready_condition(is_ready)]}}
        reports.append(asyncio.create_task(cluster.api.patch(f"/api/v1/nodes/w-{1 + number % workers}/status", patch)))
    await asyncio.gather(*reports)
    return f"made {len(reports)} reports"


async def _create_pod(cluster: Cluster, pod: Json, retries: bool) -> None:
    give_up_at = time.monotonic() + (120 if retries else 0)
    while True:
        try:
            await cluster.api.create("/api/v1/namespaces/default/pods", pod)
            return
        except LabError as error:
            if retries and ": 409 " in str(error):
                return
            if time.monotonic() >= give_up_at:
                raise
            await asyncio.sleep(0.5)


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
        if options.fate:
            pod["metadata"]["labels"]["fate"] = options.fate
        if options.anti_affinity:
            objects.add_anti_affinity(pod, options.anti_affinity)
        if options.claim:
            objects.add_claim(pod, options.claim)
        if options.bound:
            pod["spec"]["nodeName"] = cluster.metrics_server.nodes[-1 - number % len(cluster.metrics_server.nodes)]
        requests.append(asyncio.create_task(_create_pod(cluster, pod, options.retry)))
    failures = [result for result in await asyncio.gather(*requests, return_exceptions=True)
                if isinstance(result, BaseException)]
    if failures:
        raise LabError(f"{len(failures)} of {options.count} pods were not created. The first: {failures[0]}")
    return f"created {options.count} pods"


async def delete_pods(cluster: Cluster, options: Namespace) -> str:
    async def deleted() -> bool:
        # A connection to an API server that has been restarted fails once.
        with contextlib.suppress(LabError):
            for owners in () if options.pending else ("deployments", "replicasets"):
                await cluster.api.delete(f"/apis/apps/v1/namespaces/default/{owners}")
            await cluster.api.delete("/api/v1/namespaces/default/pods"
                                     + ("?fieldSelector=spec.nodeName%3D" if options.pending else ""))
            return True
        return False

    await wait_for("the pods' deletion", deleted, seconds=300)
    return "deleted the pods"


async def wait_bound(cluster: Cluster, options: Namespace) -> str:
    async def bound() -> bool:
        return bool(len(cluster.witness.bound_at) >= options.count)

    await wait_for(f"{options.count} binds", bound, seconds=300)
    return str(len(cluster.witness.bound_at))


async def starts(cluster: Cluster, options: Namespace) -> str:
    most = options.least if options.most is None else options.most
    cluster.pod_starts.set_delay(options.least, most)
    return f"pods start {options.least:g} to {most:g} ms after they get a node"


async def wait_started(cluster: Cluster, options: Namespace) -> str:
    async def started() -> bool:
        return bool(len(cluster.witness.started_at) >= options.count)

    await wait_for(f"{options.count} starts", started, seconds=300)
    return str(len(cluster.witness.started_at))


async def set_metrics_server(cluster: Cluster, options: Namespace) -> str:
    cluster.metrics_server.mode = options.mode
    cluster.metrics_server.affected = options.nodes
    return f"metrics-server: {options.mode}"


async def start_store(cluster: Cluster, options: Namespace) -> str:
    leaders = {leader.name for leader in map(cluster.leader_of, (SCHEDULER, CONTROLLER_MANAGER)) if leader}
    await cluster.add_store(options.command, options.lease_series, leaders if options.as_often else None)
    return cluster.plan.store_url(options.command)


def _describe(cluster: Cluster, process: Process) -> Json:
    replica = cluster.replicas.get(process.name)
    if replica is None:
        return {"pid": process.pid, "host": None, "component": None, "address": None, "pod": None}
    return {"pid": process.pid, "host": replica.host, "component": replica.component,
            "address": f"{replica.address}:{replica.port}" if replica.port else None,
            "pod": replica.pod if replica.pod and cluster.plan.layout.has_pods else None}


async def status(cluster: Cluster, _: Namespace) -> str:
    plan = cluster.plan
    return json.dumps({
        "version": plan.binaries.version, "server": plan.server, "kubectl": plan.binaries.paths["kubectl"],
        "leader": cluster.witness.leases[SCHEDULER].holder, "etcdLeader": _leading_host(cluster, ETCD),
        "controllerManagerLeader": _leading_host(cluster, CONTROLLER_MANAGER),
        "secondSchedulerLeader": _leading_host(cluster, SECOND_SCHEDULER),
        "pids": {name: process.pid for name, process in cluster.processes.items()},
        "schedulerUrls": {replica.host: replica.url for replica in plan.replicas(SCHEDULER)},
        "processes": {name: _describe(cluster, process) for name, process in cluster.processes.items()},
    }, indent=2)


async def witness(cluster: Cluster, _: Namespace) -> str:
    seen = cluster.witness
    waits = [bound - seen.created_at[uid] for uid, bound in seen.bound_at.items() if uid in seen.created_at]
    return json.dumps({
        "leases": seen.leases[SCHEDULER].records, "controllerManagerLeases": seen.leases[CONTROLLER_MANAGER].records,
        "secondSchedulerLeases": seen.leases[SECOND_SCHEDULER].records,
        "etcdLeaders": cluster.etcd_leaders.elections(), "actions": seen.actions,
        "created": sorted(seen.created_at.values()), "bound": sorted(seen.bound_at.values()),
        "longestWait": max(waits, default=None),
        "startups": [{"created": seen.created_at[uid], "bound": seen.bound_at.get(uid), "started": started}
                     for uid, started in seen.started_at.items()]})


HANDLERS = {
    **{name: send_signal for name in SIGNALS},
    "restart": restart, "cut-off": cut_off, "wait-leader": wait_leader,
    "nodes": nodes, "node-state": node_state, "pods": pods, "starts": starts, "wait-started": wait_started,
    "wait-bound": wait_bound, "metrics-server": set_metrics_server, "status": status, "witness": witness,
    **{name: start_store for name in STORE_PORTS}, "link": link, "gateway": gateway,
    "snapshot": snapshot, "restore": restore, "replace": replace,
    "second-scheduler": second_scheduler, "elections": elections, "heartbeats": heartbeats,
    "slow-disk": slow_disk, "metrics": metrics, "deployment": deployment,
    "webhook": webhook, "priority-level": priority_level, "fill-etcd": fill_etcd, "crowd-out": crowd_out,
    "compact-etcd": compact_etcd, "host": host, "delete-pods": delete_pods, "churn-nodes": churn_nodes,
}
