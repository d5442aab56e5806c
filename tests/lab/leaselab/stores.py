"""Real stores that scrape the control plane, and a stand-in for kube-state-metrics' Lease series."""

import json

import aiohttp
from aiohttp import web

from . import binaries
from .api import Api, Json
from .plan import (API_SERVER, CONTROLLER_MANAGER, ETCD, LEASE_SERIES_PORT, PROMETHEUS_POD_ADDRESS, PROMETHEUS_PORT,
                   SCHEDULER, STORE_PORTS, Plan, Replica)
from .process import Process
from .witness import Lease

NAMESPACE = "monitoring"
SERVICE = "lab-kube-prometheus-stack-prometheus"
_CLOSED_PORT = 10251
_STACK_JOBS = {ETCD: "kube-etcd", API_SERVER: "apiserver", CONTROLLER_MANAGER: "kube-controller-manager",
               SCHEDULER: "kube-scheduler"}
_ADMIN = {"cert_file": "admin.crt", "key_file": "admin.key", "insecure_skip_verify": True}
# How many seconds Leaseline leaves between its scrapes by default: of a leader or a replica with no election, and of a
# standby.
_LEASELINES_PERIODS = {ETCD: (2, 2), API_SERVER: (10, 10), CONTROLLER_MANAGER: (2, 5), SCHEDULER: (1, 5)}


def process(plan: Plan, name: str, with_leases: bool, leaders: set[str] | None) -> Process:
    """`name` is one of STORE_PORTS. Given the leaders' names, it scrapes each replica as often as Leaseline would."""
    if name == "untidy-prometheus":
        jobs = _untidy_jobs(plan)
    elif leaders is not None:
        jobs = [_peer_job(plan, replica, replica.name in leaders)
                for component in _STACK_JOBS for replica in plan.replicas(component)]
    elif plan.whole_plane:
        jobs = [_stack_job(plan, component) for component in _STACK_JOBS]
    else:
        jobs = [_scheduler_job(plan, "kube-scheduler")]
    if with_leases:
        jobs.append({"job_name": "kube-state-metrics", "scheme": "https", "tls_config": {"insecure_skip_verify": True},
                     "static_configs": [{"targets": [f"{plan.prometheus_address}:{LEASE_SERIES_PORT}"]}]})
    (plan.folder / f"{name}.yml").write_text(json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": jobs}))
    address = f"{plan.prometheus_address}:{STORE_PORTS[name]}"
    if name == "victoria-metrics":
        command = [*binaries.victoria_metrics(), f"-promscrape.config={name}.yml", f"-storageDataPath={name}",
                   f"-httpListenAddr={address}", "-memory.allowedBytes=256MiB"]
    else:
        command = [*binaries.prometheus(), f"--config.file={name}.yml", f"--storage.tsdb.path={name}",
                   f"--web.listen-address={address}"]
    return Process(name, command, plan.folder, plan.hosts[-1])


def _scheduler_job(plan: Plan, job: str, port: int | None = None) -> Json:
    targets = [{"targets": [f"{replica.address}:{port or replica.port}"],
                "labels": {"job": job, "pod": replica.pod, "namespace": replica.namespace}}
               for replica in plan.replicas(SCHEDULER)]
    return {"job_name": job, "scheme": "https", "static_configs": targets, "tls_config": _ADMIN}


def _stack_job(plan: Plan, component: str) -> Json:
    """A component's job as kube-prometheus-stack names and labels it."""
    replicas = plan.replicas(component)
    targets = [{"targets": [f"{replica.address}:{replica.port}"], "labels": _stack_labels(plan, replica)}
               for replica in replicas]
    # An API server's scrape is ten times the size of the others'.
    return {"job_name": _STACK_JOBS[component], "scheme": replicas[0].scheme, "static_configs": targets,
            "tls_config": _ADMIN, "scrape_interval": "5s" if component == API_SERVER else "1s"}


def _peer_job(plan: Plan, replica: Replica, leads: bool) -> Json:
    labels = {**_stack_labels(plan, replica), "job": _STACK_JOBS[replica.component]}
    return {"job_name": replica.name, "scheme": replica.scheme, "tls_config": _ADMIN,
            "static_configs": [{"targets": [f"{replica.address}:{replica.port}"], "labels": labels}],
            "scrape_interval": f"{_LEASELINES_PERIODS[replica.component][0 if leads else 1]}s"}


def _stack_labels(plan: Plan, replica: Replica) -> dict[str, str]:
    instance = f"{plan.node_address(replica.host)}:{replica.port}"
    if replica.component == API_SERVER:
        # They are found through the endpoints of the service `kubernetes`, which name no pod.
        return {"instance": instance, "namespace": "default", "service": "kubernetes", "endpoint": "https"}
    return {"instance": instance, "namespace": replica.namespace, "pod": replica.pod, "endpoint": "http-metrics",
            "service": f"lab-kube-prometheus-stack-{_STACK_JOBS[replica.component]}"}


def _untidy_jobs(plan: Plan) -> list[Json]:
    """The job called kube-scheduler asks a closed port. The one that works has a second, quicker endpoint with the
    same labels, as kube-prometheus has."""
    working = _scheduler_job(plan, "control-plane")
    return [_scheduler_job(plan, "kube-scheduler", _CLOSED_PORT), working,
            {**working, "job_name": "slis", "metrics_path": "/metrics/slis", "scrape_interval": "300ms"}]


async def has_scraped(plan: Plan, name: str) -> bool:
    """Whether each replica that answers has been scraped twice, which gives its interval."""
    if plan.whole_plane and name != "untidy-prometheus":
        targets = 'up{job!="kube-state-metrics"}'
        condition = f"count(count_over_time({targets}[5m]) > 1) >= {sum(plan.counts.values())}"
    else:
        twice = 'count_over_time(scheduler_pending_pods{queue="active"}[5m]) > 1'
        running = 'count(count by (pod) (up{pod!=""} == 1))'
        asked = f'count(count by (pod) (up{{pod!=""}})) >= {plan.counts[SCHEDULER]}'
        condition = f"count({twice}) >= {running} and {asked}"
    # Without `nocache`, VictoriaMetrics leaves out the last 30 s.
    query = {"query": condition, "nocache": "1"}
    try:
        async with aiohttp.ClientSession() as session:
            async with session.get(f"{plan.store_url(name)}/api/v1/query", params=query) as reply:
                return reply.status == 200 and bool((await reply.json())["data"]["result"])
    except aiohttp.ClientError:
        return False


def lease_series(lease: Lease, namespace: str) -> web.Application:
    async def metrics(_: web.Request) -> web.Response:
        holder = lease.records[-1].get("holderIdentity", "")
        labels = f'lease="kube-scheduler",namespace="{namespace}"'
        renewed = int(lease.renewed_at)
        return web.Response(text=f'kube_lease_owner{{{labels},lease_holder="{holder}"}} 1\n'
                                 f"kube_lease_renew_time{{{labels}}} {renewed}\n")

    app = web.Application()
    app.router.add_get("/metrics", metrics)
    return app


async def add_service(api: Api) -> None:
    """The API server's service proxy insists on a pod with the endpoint's address."""
    base = f"/api/v1/namespaces/{NAMESPACE}"
    await api.create("/api/v1/namespaces", {"metadata": {"name": NAMESPACE}})
    await api.create(f"{base}/pods", {
        "metadata": {"name": "prometheus"},
        "spec": {"nodeName": "w-1", "containers": [{"name": "prometheus", "image": "prometheus"}]}})
    await api.patch(f"{base}/pods/prometheus/status", {
        "status": {"phase": "Running", "podIP": PROMETHEUS_POD_ADDRESS, "podIPs": [{"ip": PROMETHEUS_POD_ADDRESS}]}})
    ports = [{"name": "http-web", "port": PROMETHEUS_PORT}]
    await api.create(f"{base}/services", {
        "metadata": {"name": SERVICE, "labels": {"app": "kube-prometheus-stack-prometheus"}}, "spec": {"ports": ports}})
    pod = {"kind": "Pod", "namespace": NAMESPACE, "name": "prometheus"}
    await api.create(f"{base}/endpoints", {
        "metadata": {"name": SERVICE},
        "subsets": [{"addresses": [{"ip": PROMETHEUS_POD_ADDRESS, "targetRef": pod}], "ports": ports}]})
