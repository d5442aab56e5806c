"""Starts and ends the control plane."""

import asyncio
import contextlib
import ssl
import time
from collections.abc import Awaitable, Callable, Iterable

import aiohttp
from aiohttp import web

from . import kubelet, metrics_server, objects, programs, prometheus
from .api import Api
from .errors import LabError
from .pki import Authority
from .plan import KUBELET_PORT, LEASE_SERIES_PORT, METRICS_SERVER_PORT, Plan
from .process import Process
from .relay import Relay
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
        cleanup.push_async_callback(self.api.close)

    async def start(self, workers: int) -> None:
        plan = self.plan
        try:
            await self.launch("etcd")
            await self.launch("api-server")
            if plan.layout.namespace != "kube-system":
                await self.api.create("/api/v1/namespaces", {"metadata": {"name": plan.layout.namespace}})
            for follow in (self.witness.follow_lease, self.witness.follow_pods):
                self._cleanup.callback(asyncio.create_task(follow()).cancel)

            # cp-1 goes first, so it is always the first leader.
            await self.launch("cp-1")
            if plan.election:
                await self.wait_for("a leader", self._has_leader)
            await asyncio.gather(*(self.launch(name) for name in ["controller-manager", *plan.hosts[1:]]))
            if plan.layout.has_pods:
                await asyncio.gather(*map(self._add_control_plane_node, plan.hosts))
            await self.add_workers(workers, "w", "linux")
            if plan.metrics_server:
                await self._add_metrics_server()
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
                await self.wait_for(path, lambda: self.api.answers(path), [process])
        elif name == "prometheus":
            await self.wait_for("Prometheus's first scrapes", lambda: prometheus.has_scraped(self.plan), [process])
        elif name in self.plan.hosts:
            await self.wait_for(f"{name} to serve", lambda: self._scheduler_says(name, "/healthz", "ok"), [process])

    async def add_prometheus(self, with_leases: bool) -> None:
        if "prometheus" in self.processes:
            raise LabError("Prometheus has been started already.")
        process = await asyncio.to_thread(prometheus.process, self.plan, with_leases)
        if with_leases:
            await self._serve(prometheus.lease_series(self.witness, self.plan.layout.namespace),
                              self.plan.prometheus_address, LEASE_SERIES_PORT)
        self.processes[process.name] = process
        self._cleanup.push_async_callback(process.end)
        await prometheus.add_service(self.api)
        await self.launch(process.name)

    async def cut_off(self, host: str) -> None:
        """Restarts a scheduler behind a relay, lets it fill its cache, and silences the relay."""
        relay = Relay(self.plan.api_address)
        server = await asyncio.start_server(relay.serve, self.plan.api_address, 0)
        self._cleanup.callback(server.close)
        kubeconfig = programs.relayed_kubeconfig(self.plan, server.sockets[0].getsockname()[1])
        process = self.processes[host]
        await process.end()
        process.command = programs.scheduler(self.plan, host, kubeconfig).command
        await self.launch(host)
        # A scheduler joins the election once its cache is full.
        await self.wait_for(f"{host}'s cache", lambda: self._scheduler_says(host, "/metrics", "leader_election_master"))
        relay.silent = True
        process.command = programs.scheduler(self.plan, host).command

    async def add_workers(self, count: int, prefix: str, system: str, realistic: bool = False) -> None:
        first = 1 + sum(name.startswith(f"{prefix}-") for name in self.metrics_server.nodes)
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

    async def _has_leader(self) -> bool:
        return bool(self.witness.leader)

    async def _scheduler_says(self, host: str, path: str, text: str) -> bool:
        url = f"https://{self.plan.scheduler_address(host)}:{self.plan.scheduler_port}{path}"
        tls = self._authority.client_context("admin")
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        try:
            async with aiohttp.ClientSession() as session, session.get(url, ssl=tls) as reply:
                return reply.status == 200 and text in await reply.text()
        except aiohttp.ClientError:
            return False

    async def _add_control_plane_node(self, host: str) -> None:
        plan = self.plan
        await self._serve(kubelet.application(plan.scheduler_address(host)), plan.node_address(host), KUBELET_PORT)
        node = await self.api.create("/api/v1/nodes", objects.control_plane_node(plan, host))
        self.metrics_server.nodes.append(host)
        pods = f"/api/v1/namespaces/{plan.layout.namespace}/pods"
        pod = await self.api.create(pods, objects.scheduler_pod(plan, host, node["metadata"]["uid"]))
        await self.api.patch(f"{pods}/{pod['metadata']['name']}/status", {"status": {"phase": "Running"}})

    async def _add_metrics_server(self) -> None:
        await self._serve(self.metrics_server.application(), self.plan.metrics_server_address, METRICS_SERVER_PORT)
        await self.api.create("/api/v1/namespaces/kube-system/services", objects.metrics_service(self.plan))
        await self.api.create("/apis/apiregistration.k8s.io/v1/apiservices", objects.metrics_api_service())
        await self.wait_for("the metrics API", lambda: self.api.answers(f"{metrics_server.PATH}/nodes"))

    async def _serve(self, application: web.Application, address: str, port: int) -> None:
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        self._cleanup.push_async_callback(runner.cleanup)
        tls: ssl.SSLContext = self._authority.server_context("server")
        await web.TCPSite(runner, address, port, ssl_context=tls, shutdown_timeout=0.5).start()
