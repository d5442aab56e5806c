"""Starts and ends the control plane."""

import asyncio
import contextlib
import dataclasses
import functools
import shutil
import signal
import ssl
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterable

import aiohttp
from aiohttp import web

from . import gateway, kubelet, metrics_server, objects, programs, stores
from .api import Api
from .errors import LabError
from .heartbeats import Heartbeats
from .link import Link
from .pki import Authority
from .plan import (API_PORT, GATEWAY_PORT, KUBELET_PORT, LEASE_SERIES_PORT, LINK_PORT, METRICS_SERVER_PORT,
                   SECOND_SCHEDULER, SECOND_SCHEDULER_PORT, STORE_PORTS, Plan)
from .process import Process
from .witness import Witness


class Cluster:
    def __init__(self, plan: Plan, cleanup: contextlib.AsyncExitStack) -> None:
        self.plan = plan
        self._cleanup = cleanup
        self._authority = Authority(plan.folder)
        programs.write_credentials(plan, self._authority)
        parts = [programs.etcd(plan), programs.api_server(plan), programs.controller_manager(plan)]
        parts += [programs.scheduler(plan, host) for host in plan.hosts]
        self.processes = {part.name: part for part in parts}
        self.api = Api(plan.server, self._authority.client_context("admin"))
        self.witness = Witness(self.api, plan.layout.namespace)
        self.metrics_server = metrics_server.MetricsServer(self.api, parts)
        self.heartbeats = Heartbeats(self.api)
        self.link: Link | None = None
        self._scheduler_hosts = plan.hosts
        self._serves_lease_series = False
        self._nodes_in_snapshot: list[str] | None = None
        # False before the first API server, and from the moment that etcd's data is swapped until the next one.
        self._api_server_knows_etcd = False
        cleanup.push_async_callback(self.api.close)
        cleanup.push_async_callback(self.stop_link)
        cleanup.callback(self.witness.stop)
        cleanup.callback(self.heartbeats.forget_all)

    @property
    def leader(self) -> str:
        """The Lease holder's host, or the lone scheduler where there is no election."""
        return self.witness.leader if self.plan.election else "cp-1"

    async def has_leader(self) -> bool:
        """Whether the leader is a running process, and not an earlier one on the same host."""
        process = self.processes.get(self.leader)
        if process is None or process.pid is None:
            return False
        return not self.plan.election or self.witness.renewed_at >= process.started_at

    async def start(self, workers: int) -> None:
        plan = self.plan
        try:
            for host in plan.hosts if plan.layout.has_pods else []:
                await self._serve(kubelet.application(plan.scheduler_address(host)), plan.node_address(host),
                                  KUBELET_PORT)
            if plan.metrics_server:
                await self._serve(self.metrics_server.application(), plan.metrics_server_address, METRICS_SERVER_PORT)
            await self._start_empty(workers)
        finally:
            # Last in, first out: the programs must be gone before the stand-ins wait for their connections.
            for process in self.processes.values():
                self._cleanup.push_async_callback(process.end)

    async def launch(self, name: str) -> None:
        """Starts one program and waits until it serves."""
        process = self.processes[name]
        process.start()
        if name == "api-server":
            # The schedulers read the client CA from this ConfigMap.
            for path in ("/readyz", "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication",
                         "/api/v1/namespaces/default"):
                await self.wait_for(path, functools.partial(self.api.answers, path), [process])
            if not self._api_server_knows_etcd:
                self._api_server_knows_etcd = True
                self.witness.start()
        elif name == "gateway":
            await self.wait_for("nginx to listen", lambda: self._listens(GATEWAY_PORT), [process])
        elif name in STORE_PORTS:
            await self.wait_for(f"the first scrapes of {name}", lambda: stores.has_scraped(self.plan, name), [process])
        elif name in (*self.plan.hosts, SECOND_SCHEDULER):
            await self.wait_for(f"{name} to serve", lambda: self._scheduler_says(name, "/healthz", "ok"), [process])

    async def add_store(self, name: str, with_leases: bool) -> None:
        if name in self.processes:
            raise LabError(f"It has been started already. To start it anew, use `restart {name}`.")
        process = await asyncio.to_thread(stores.process, self.plan, name, with_leases)
        if with_leases and not self._serves_lease_series:
            self._serves_lease_series = True
            await self._serve(stores.lease_series(self.witness, self.plan.layout.namespace),
                              self.plan.prometheus_address, LEASE_SERIES_PORT)
        self._adopt(process)
        if name == "prometheus":
            await stores.add_service(self.api)
        await self.launch(name)

    async def add_second_scheduler(self) -> None:
        if SECOND_SCHEDULER in self.processes:
            raise LabError(f"It has been started already. To start it anew, use `restart {SECOND_SCHEDULER}`.")
        if self.plan.binaries.minor < 25:
            raise LabError("A second scheduler needs Kubernetes 1.25 or later. Choose one with `up --version`.")
        self._adopt(programs.second_scheduler(self.plan))
        await self._start_second_scheduler()

    async def switch_elections_off(self) -> None:
        """Leaves the old Lease behind, and cp-1 as the only scheduler."""
        await self._end(self.plan.hosts)
        layout = self.plan.layout
        for host in self._scheduler_hosts[1:] if layout.has_pods else []:
            await self.api.delete(f"/api/v1/namespaces/{layout.namespace}/pods/{layout.pod_prefix}-{host}")
        self._scheduler_hosts = ["cp-1"]
        self.plan = dataclasses.replace(self.plan, election=None)
        self.processes["cp-1"].command = programs.scheduler(self.plan, "cp-1").command
        await self.launch("cp-1")

    def open_link(self) -> Link:
        if self.link is None:
            self.link = Link(self.plan.api_address, LINK_PORT, API_PORT)
            self.link.resume()
        return self.link

    async def stop_link(self) -> None:
        if self.link is not None:
            await self.link.cut()
            self.link = None

    async def start_gateway(self, *, buffered: bool, passes_upgrades: bool) -> None:
        process = await asyncio.to_thread(gateway.process, self.plan, buffered=buffered,
                                          passes_upgrades=passes_upgrades)
        await self._end([process.name])
        self._adopt(process)
        await self.launch(process.name)

    def take_snapshot(self) -> None:
        """Freezes etcd for the few milliseconds of the copy, which is then what a power cut would leave."""
        etcd = self.processes["etcd"]
        etcd.send(signal.SIGSTOP)
        try:
            self._copy_data("etcd", "etcd-snapshot")
        finally:
            etcd.send(signal.SIGCONT)
        self._nodes_in_snapshot = list(self.metrics_server.nodes)

    async def restore(self, *, only_etcd: bool) -> None:
        if self._nodes_in_snapshot is None:
            raise LabError("There is no copy of etcd's data to restore. Take one first, with `snapshot`.")
        clients = [name for name in ["controller-manager", *self._scheduler_hosts, SECOND_SCHEDULER]
                   if name in self.processes]
        self.witness.stop()
        await self._end(["etcd"] if only_etcd else [*clients, "api-server", "etcd"])
        self._copy_data("etcd-snapshot", "etcd")
        self.metrics_server.nodes = list(self._nodes_in_snapshot)
        self._api_server_knows_etcd = False
        await self.launch("etcd")
        if only_etcd:
            self.witness.start(poll_lease=True)
            await self.wait_for("etcd", lambda: self.api.answers("/api/v1/namespaces/default"),
                                [self.processes["etcd"], self.processes["api-server"]])
        else:
            await self.launch("api-server")
            await asyncio.gather(*map(self.launch, clients))

    async def replace(self, workers: int) -> None:
        """Puts a new, empty cluster at the same address, with the same certificates."""
        self.witness.stop()
        self.heartbeats.forget_all()
        await self._end([SECOND_SCHEDULER, *self.plan.hosts, "controller-manager", "api-server", "etcd"])
        shutil.rmtree(self.plan.folder / "etcd")
        self._api_server_knows_etcd = False
        self.metrics_server.nodes.clear()
        await self._start_empty(workers)
        if SECOND_SCHEDULER in self.processes:
            await self._start_second_scheduler()
        if "prometheus" in self.processes:
            await stores.add_service(self.api)

    async def cut_off(self, host: str) -> None:
        """Restarts a scheduler behind a link of its own, lets it fill its cache, and pauses that link for good."""
        link = Link(self.plan.api_address, 0, API_PORT)
        link.resume()
        self._cleanup.push_async_callback(link.cut)
        kubeconfig = programs.relayed_kubeconfig(self.plan, f"kubeconfig-{link.port}", link.port).name
        process = self.processes[host]
        await process.end()
        process.command = programs.scheduler(self.plan, host, kubeconfig).command
        await self.launch(host)
        # A scheduler joins the election once its cache is full.
        await self.wait_for(f"{host}'s cache", lambda: self._scheduler_says(host, "/metrics", "leader_election_master"))
        link.pause()
        process.command = programs.scheduler(self.plan, host).command

    def count_workers(self, prefix: str) -> int:
        return sum(name.startswith(f"{prefix}-") for name in self.metrics_server.nodes)

    async def add_workers(self, count: int, prefix: str, system: str, realistic: bool = False) -> None:
        first = 1 + self.count_workers(prefix)
        names = [f"{prefix}-{number}" for number in range(first, first + count)]
        nodes = (objects.worker_node(self.plan, name, system) for name in names)
        await asyncio.gather(*(self.api.create("/api/v1/nodes", objects.make_realistic(node) if realistic else node)
                               for node in nodes))
        self.metrics_server.nodes += names

    async def wait_for(self, what: str, condition: Callable[[], Awaitable[bool]],
                       needed: Iterable[Process] = (), seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not await condition():
            for process in needed:
                process.check_running()
            if time.monotonic() > deadline:
                raise LabError(f"Waited {seconds:g} s for {what}.")
            await asyncio.sleep(0.05)

    async def _start_empty(self, workers: int) -> None:
        plan = self.plan
        await self.launch("etcd")
        await self.launch("api-server")
        if plan.layout.namespace != "kube-system":
            await self.api.create("/api/v1/namespaces", {"metadata": {"name": plan.layout.namespace}})

        # cp-1 goes first, so it is always the first leader.
        await self.launch("cp-1")
        await self.wait_for("a leader", self.has_leader)
        await asyncio.gather(*map(self.launch, ["controller-manager", *self._scheduler_hosts[1:]]))
        if plan.layout.has_pods:
            await asyncio.gather(*map(self._add_control_plane_node, plan.hosts))
        await self.add_workers(workers, "w", "linux")
        if plan.metrics_server:
            await self._add_metrics_api()

    async def _start_second_scheduler(self) -> None:
        await self.launch(SECOND_SCHEDULER)
        if self.plan.layout.has_pods:
            await self._add_mirror_pod(SECOND_SCHEDULER, "cp-1", SECOND_SCHEDULER_PORT)
        lease = f"/apis/coordination.k8s.io/v1/namespaces/{self.plan.layout.namespace}/leases/{SECOND_SCHEDULER}"
        await self.wait_for("its Lease", lambda: self.api.answers(lease), [self.processes[SECOND_SCHEDULER]])

    def _adopt(self, process: Process) -> None:
        self.processes[process.name] = process
        self._cleanup.push_async_callback(process.end)

    async def _end(self, names: list[str]) -> None:
        await asyncio.gather(*(self.processes[name].end() for name in names if name in self.processes))

    def _copy_data(self, source: str, destination: str) -> None:
        shutil.rmtree(self.plan.folder / destination, ignore_errors=True)
        # etcd's log files are mostly preallocated space, which cp skips and Python's own copy does not.
        subprocess.run(["cp", "-a", "--sparse=always", source, destination], cwd=self.plan.folder, check=True)

    async def _listens(self, port: int) -> bool:
        try:
            _, writer = await asyncio.open_connection(self.plan.api_address, port)
        except OSError:
            return False
        writer.close()
        return True

    async def _scheduler_says(self, name: str, path: str, text: str) -> bool:
        port = SECOND_SCHEDULER_PORT if name == SECOND_SCHEDULER else self.plan.scheduler_port
        url = f"https://{self.plan.scheduler_address(self.processes[name].host)}:{port}{path}"
        tls = self._authority.client_context("admin")
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        try:
            async with aiohttp.ClientSession() as session, session.get(url, ssl=tls) as reply:
                return reply.status == 200 and text in await reply.text()
        except aiohttp.ClientError:
            return False

    async def _add_control_plane_node(self, host: str) -> None:
        await self.api.create("/api/v1/nodes", objects.control_plane_node(self.plan, host))
        self.metrics_server.nodes.append(host)
        if host in self._scheduler_hosts:
            await self._add_mirror_pod(self.plan.layout.pod_prefix, host, self.plan.scheduler_port)

    async def _add_mirror_pod(self, name: str, host: str, port: int) -> None:
        node = await self.api.get(f"/api/v1/nodes/{host}")
        pods = f"/api/v1/namespaces/{self.plan.layout.namespace}/pods"
        pod = await self.api.create(pods, objects.scheduler_pod(self.plan, name, host, port, node["metadata"]["uid"]))
        await self.api.patch(f"{pods}/{pod['metadata']['name']}/status", {"status": {"phase": "Running"}})

    async def _add_metrics_api(self) -> None:
        await self.api.create("/api/v1/namespaces/kube-system/services", objects.metrics_service(self.plan))
        await self.api.create("/apis/apiregistration.k8s.io/v1/apiservices", objects.metrics_api_service())
        await self.wait_for("the metrics API", lambda: self.api.answers(f"{metrics_server.PATH}/nodes"))

    async def _serve(self, application: web.Application, address: str, port: int) -> None:
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        self._cleanup.push_async_callback(runner.cleanup)
        tls: ssl.SSLContext = self._authority.server_context("server")
        await web.TCPSite(runner, address, port, ssl_context=tls, shutdown_timeout=0.5).start()
