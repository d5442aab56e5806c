"""Starts and ends the control plane."""

import asyncio
import contextlib
import dataclasses
import functools
import operator
import shutil
import ssl
import subprocess

from aiohttp import web

from . import component_pods, objects, programs, stores
from .api import Api
from .direct_client import DirectClient
from .errors import LabError
from .etcd_leaders import EtcdLeaders
from .faults.slow_disk import SlowDisks
from .faults.webhook import Webhook
from .network import balancer, gateway
from .network.link import Link
from .pki import Authority
from .plan import (API_PORT, API_SERVER, CONTROLLER_MANAGER, ETCD, GATEWAY_PORT, KUBELET_PORT, LEASE_SERIES_PORT,
                   LINK_PORT, METRICS_SERVER_PORT, SCHEDULER, SECOND_SCHEDULER, STORE_PORTS, WEBHOOK_PORT, Plan,
                   Replica)
from .process import Process
from .standins import kubelet, metrics_server
from .standins.heartbeats import Heartbeats
from .standins.pod_starts import PodStarts
from .standins.pod_status import PodStatus
from .waiting import wait_for
from .witness import Witness


class Cluster:
    def __init__(self, plan: Plan, cleanup: contextlib.AsyncExitStack) -> None:
        self.plan = plan
        self._cleanup = cleanup
        self.authority = Authority(plan.folder)
        programs.write_credentials(plan, self.authority)
        self.api = Api(plan.inner_server, self.authority.client_context("admin"))
        cleanup.push_async_callback(self.api.close)
        self.direct = DirectClient(self.authority)
        self.pod_starts = PodStarts(self.api)
        self.witness = Witness(self.api, plan.layout.namespace, self.pod_starts.note_bound)
        self.processes: dict[str, Process] = {}
        self.replicas: dict[str, Replica] = {}  # by the name of the process
        for component in (ETCD, API_SERVER, CONTROLLER_MANAGER, SCHEDULER):
            self._add_replicas(plan.replicas(component))
        self.metrics_server = metrics_server.MetricsServer(self.api, list(self.processes.values()))
        if plan.whole_plane:
            self._adopt(balancer.process(plan))
        self.etcd_leaders = EtcdLeaders([self.processes[name] for name in self.names(ETCD)])
        self.slow_disks = SlowDisks()
        self.webhook = Webhook(plan, self.api, self.direct)
        self.heartbeats = Heartbeats(self.api)
        self.link: Link | None = None
        self.lost_hosts: set[str] = set()
        self._schedulers_in_use = self.names(SCHEDULER)
        self._pod_statuses: dict[str, PodStatus] = {}
        self._stand_ins: list[web.AppRunner] = []
        self._serves_lease_series = False
        self._nodes_in_snapshot: list[str] | None = None
        # False before the first API server, and from the moment that etcd's data is swapped until the next one.
        self._api_server_knows_etcd = False
        cleanup.push_async_callback(self._close)

    def names(self, *components: str) -> list[str]:
        """Of these components' processes."""
        return [name for name, replica in self.replicas.items() if replica.component in components]

    def leader_of(self, component: str) -> Replica | None:
        """etcd's leader, a Lease's holder even if it has ended, or the first replica where there is no election."""
        if component == ETCD:
            member = self.etcd_leaders.current()
            return self.replicas[member.name] if member else None
        replicas = [self.replicas[name] for name in self.names(component)]
        lease = self.witness.leases[component]
        if not self.plan.election and (component == SCHEDULER or not lease.records):
            return next(iter(replicas), None)
        return next((replica for replica in replicas if replica.host_name == lease.holder), None)

    async def has_leader(self, component: str = SCHEDULER) -> bool:
        """Whether the leader is a running process, and not an earlier one on the same host."""
        leader = self.leader_of(component)
        if leader is None or self.processes[leader.name].pid is None:
            return False
        return (component == ETCD or not self.plan.election
                or self.witness.leases[component].renewed_at >= self.processes[leader.name].started_at)

    async def start(self, workers: int) -> None:
        plan = self.plan
        for host in plan.hosts if plan.layout.has_pods else []:
            await self._serve(kubelet.application(functools.partial(self._address_of_pod, host),
                                                  functools.partial(operator.contains, self.lost_hosts, host)),
                              plan.node_address(host), KUBELET_PORT)
        if plan.metrics_server:
            await self._serve(self.metrics_server.application(), plan.metrics_server_address, METRICS_SERVER_PORT)
        await self._serve(self.webhook.application(), plan.api_address, WEBHOOK_PORT)
        await self._start_empty(workers)

    async def launch(self, *names: str) -> None:
        """Starts these programs together, and waits until they serve."""
        await asyncio.gather(*map(self._launch_one, names))

    async def end(self, *names: str) -> None:
        await asyncio.gather(*(self.processes[name].end() for name in names if name in self.processes))

    async def add_store(self, name: str, with_leases: bool, leaders: set[str] | None) -> None:
        if name in self.processes:
            raise LabError(f"It has been started already. To start it anew, use `restart {name}`.")
        process = await asyncio.to_thread(stores.process, self.plan, name, with_leases, leaders)
        if with_leases and not self._serves_lease_series:
            self._serves_lease_series = True
            await self._serve(stores.lease_series(self.witness.leases[SCHEDULER], self.plan.layout.namespace),
                              self.plan.prometheus_address, LEASE_SERIES_PORT)
        self._adopt(process)
        if name == "prometheus":
            await stores.add_service(self.api)
        await self.launch(name)

    async def add_second_scheduler(self, count: int, in_deployment: bool) -> None:
        if self.names(SECOND_SCHEDULER):
            raise LabError(f"It has been started already. To start it anew, use `restart {SECOND_SCHEDULER}`.")
        if self.plan.binaries.minor < 25:
            raise LabError("A second scheduler needs Kubernetes 1.25 or later. Choose one with `up --version`.")
        if count > len(self.plan.hosts):
            raise LabError(f"Each replica needs a host, and this lab has {len(self.plan.hosts)}. Ask for fewer.")
        self._add_replicas(self.plan.second_schedulers(count, in_deployment))
        await self._start_second_scheduler()

    async def switch_elections_off(self) -> None:
        """Leaves the old Lease behind, and cp-1 as the only scheduler."""
        await self.end(*self.names(SCHEDULER))
        # In a whole plane, cp-1's pod shows its flags, and a static pod with other flags is a new pod.
        await self._remove_pods(self._schedulers_in_use[0 if self.plan.whole_plane else 1:])
        self._schedulers_in_use = ["cp-1"]
        self.plan = dataclasses.replace(self.plan, election=None)
        self.processes["cp-1"].command = programs.scheduler(self.plan, self.replicas["cp-1"]).command
        await self.launch("cp-1")
        if self.plan.whole_plane:
            await self._add_pods(["cp-1"])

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
        await self.end(process.name)
        self._adopt(process)
        await self.launch(process.name)

    def take_snapshot(self) -> None:
        """Freezes etcd for the few milliseconds of the copy, which is then what a power cut would leave."""
        with contextlib.ExitStack() as thaw:
            for name in self.names(ETCD):
                self.processes[name].send("stop")
                thaw.callback(self.processes[name].send, "cont")
            self._copy_data("etcd", "etcd-snapshot")
        self._nodes_in_snapshot = list(self.metrics_server.nodes)

    async def restore(self, *, only_etcd: bool) -> None:
        if self._nodes_in_snapshot is None:
            raise LabError("There is no copy of etcd's data to restore. Take one first, with `snapshot`.")
        clients = [*self.names(CONTROLLER_MANAGER, SECOND_SCHEDULER), *self._schedulers_in_use]
        self.witness.stop()
        await self.end(*(self.names(ETCD) if only_etcd else self.replicas))
        self._copy_data("etcd-snapshot", "etcd")
        self.metrics_server.nodes = list(self._nodes_in_snapshot)
        self._api_server_knows_etcd = False
        await self.launch(*self.names(ETCD))
        if only_etcd:
            self.witness.start(poll_lease=True)
            await wait_for("etcd", lambda: self.api.answers("/api/v1/namespaces/default"),
                           [self.processes[name] for name in self.names(ETCD, API_SERVER)])
        else:
            await self.launch(*self.names(API_SERVER))
            await self.launch(*clients)

    async def replace(self, workers: int) -> None:
        """Puts a new, empty cluster at the same address, with the same certificates."""
        self._stop_following()
        await self.end(*self.replicas, balancer.NAME)
        shutil.rmtree(self.plan.folder / "etcd")
        self._api_server_knows_etcd = False
        self.metrics_server.nodes.clear()
        await self._start_empty(workers)
        if self.names(SECOND_SCHEDULER):
            await self._start_second_scheduler()
        if "prometheus" in self.processes:
            await stores.add_service(self.api)

    async def cut_off(self, name: str) -> None:
        """Restarts a scheduler behind a link of its own, lets it fill its cache, and pauses that link for good."""
        link = Link(self.plan.api_address, 0, API_PORT)
        link.resume()
        self._cleanup.push_async_callback(link.cut)
        kubeconfig = programs.relayed_kubeconfig(self.plan, f"kubeconfig-{link.port}", link.port).name
        process, replica = self.processes[name], self.replicas[name]
        await process.end()
        process.command = programs.scheduler(self.plan, replica, kubeconfig).command
        await self.launch(name)
        # A scheduler joins the election once its cache is full.
        await wait_for(f"{name}'s cache", lambda: self.direct.serves(replica, "/metrics", "leader_election_master"))
        link.pause()
        process.command = programs.scheduler(self.plan, replica).command

    def count_workers(self, prefix: str) -> int:
        return sum(name.startswith(f"{prefix}-") for name in self.metrics_server.nodes)

    async def add_workers(self, count: int, prefix: str, system: str, realistic: bool = False) -> None:
        first = 1 + self.count_workers(prefix)
        names = [f"{prefix}-{number}" for number in range(first, first + count)]
        nodes = (objects.worker_node(self.plan, name, system) for name in names)
        await asyncio.gather(*(self.api.create("/api/v1/nodes", objects.make_realistic(node) if realistic else node)
                               for node in nodes))
        self.metrics_server.nodes += names

    async def _start_empty(self, workers: int) -> None:
        plan = self.plan
        await self.launch(*self.names(ETCD))
        if plan.whole_plane:
            await self.launch(balancer.NAME)
        # API servers that start together on an empty etcd race to create the same objects.
        await self.launch(self.names(API_SERVER)[0])
        await self.launch(*self.names(API_SERVER)[1:])
        if plan.layout.namespace != "kube-system":
            await self.api.create("/api/v1/namespaces", {"metadata": {"name": plan.layout.namespace}})

        await asyncio.gather(self._elect(SCHEDULER, self._schedulers_in_use),
                             self._elect(CONTROLLER_MANAGER, self.names(CONTROLLER_MANAGER)))
        if plan.layout.has_pods:
            await asyncio.gather(*(self.api.create("/api/v1/nodes", objects.control_plane_node(plan, host))
                                   for host in plan.hosts))
            self.metrics_server.nodes += plan.hosts
        await self._add_pods([*self.names(ETCD, API_SERVER, CONTROLLER_MANAGER), *self._schedulers_in_use])
        await self.add_workers(workers, "w", "linux")
        if plan.metrics_server:
            await self._add_metrics_api()

    async def _elect(self, component: str, names: list[str]) -> None:
        """The replica on cp-1 starts alone, so that it is always the first leader."""
        await self.launch(names[0])
        await wait_for(f"a leading {component}", lambda: self.has_leader(component), [self.processes[names[0]]])
        await self.launch(*names[1:])

    async def _start_second_scheduler(self) -> None:
        await self._elect(SECOND_SCHEDULER, self.names(SECOND_SCHEDULER))
        await self._add_pods(self.names(SECOND_SCHEDULER))

    async def _launch_one(self, name: str) -> None:
        process, replica = self.processes[name], self.replicas.get(name)
        process.start()
        if replica is None:
            await wait_for(f"{name} to serve", lambda: self._accessory_serves(name), [process])
        elif replica.component == API_SERVER:
            await self._wait_for_api_server(replica)
        elif replica.port:
            # An etcd member is healthy only in a quorum, and the others may be down on purpose.
            path = "/metrics" if replica.component == ETCD else replica.health_path
            await wait_for(f"{name} to serve", functools.partial(self.direct.serves, replica, path), [process])
            await self.slow_disks.apply(process)
        process.mark_ready()

    async def _accessory_serves(self, name: str) -> bool:
        if name in STORE_PORTS:
            return await stores.has_scraped(self.plan, name)
        return await self._listens(API_PORT if name == balancer.NAME else GATEWAY_PORT)

    async def _wait_for_api_server(self, replica: Replica) -> None:
        process = self.processes[replica.name]
        # The schedulers read the client CA from this ConfigMap.
        for path in ("/readyz", "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication",
                     "/api/v1/namespaces/default"):
            await wait_for(f"{path} of {replica.name}", functools.partial(self.direct.serves, replica, path), [process])
        if self.plan.whole_plane:
            await wait_for(f"haproxy to use {replica.name}", lambda: balancer.uses(self.plan, replica.name),
                           [process, self.processes[balancer.NAME]])
        if not self._api_server_knows_etcd:
            self._api_server_knows_etcd = True
            self.witness.start()

    def _add_replicas(self, replicas: list[Replica]) -> None:
        for replica in replicas:
            self.replicas[replica.name] = replica
            self._adopt(programs.process(self.plan, replica))

    def _adopt(self, process: Process) -> None:
        self.processes[process.name] = process
        process.listeners.append(self.witness.actions.append)

    def _stop_following(self) -> None:
        self.witness.stop()
        self.heartbeats.forget_all()
        self.pod_starts.stop()
        while self._pod_statuses:
            self._pod_statuses.popitem()[1].stop()

    async def _close(self) -> None:
        self._stop_following()
        await self.slow_disks.end()
        # The programs must be gone before the stand-ins wait for their connections.
        await self.end(*self.processes)
        await self.stop_link()
        for runner in self._stand_ins:
            await runner.cleanup()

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

    def _address_of_pod(self, host: str, pod: str) -> str:
        return next((replica.address for replica in self.replicas.values() if replica.pod == pod),
                    self.plan.inner_address(host))

    def _with_pods(self, names: list[str]) -> list[Replica]:
        return [self.replicas[name] for name in names if self.replicas[name].pod and self.plan.layout.has_pods]

    async def _add_pods(self, names: list[str]) -> None:
        await asyncio.gather(*map(self._add_pod, self._with_pods(names)))

    async def _add_pod(self, replica: Replica) -> None:
        process, pods = self.processes[replica.name], f"/api/v1/namespaces/{replica.namespace}/pods"
        node = await self.api.get(f"/api/v1/nodes/{replica.host}")
        await self.api.create(pods, component_pods.pod(self.plan, replica, process.command, node["metadata"]["uid"]))
        if self.plan.whole_plane or replica.in_deployment:
            host_address = self.plan.node_address(replica.host)
            addresses = {"hostIP": host_address, "podIP": replica.address if replica.in_deployment else host_address}
            self._pod_statuses[replica.name] = PodStatus(self.api, f"{pods}/{replica.pod}", process, addresses)
            await self._pod_statuses[replica.name].start()
        else:
            await self.api.patch(f"{pods}/{replica.pod}/status", {"status": {"phase": "Running"}})

    async def _remove_pods(self, names: list[str]) -> None:
        for replica in self._with_pods(names):
            if replica.name in self._pod_statuses:
                self._pod_statuses.pop(replica.name).stop()
            await self.api.delete(f"/api/v1/namespaces/{replica.namespace}/pods/{replica.pod}")

    async def _add_metrics_api(self) -> None:
        await self.api.create("/api/v1/namespaces/kube-system/services", objects.metrics_service(self.plan))
        await self.api.create("/apis/apiregistration.k8s.io/v1/apiservices", objects.metrics_api_service())
        for replica in self.plan.replicas(API_SERVER):
            await wait_for("the metrics API",
                           functools.partial(self.direct.serves, replica, f"{metrics_server.PATH}/nodes"))

    async def _serve(self, application: web.Application, address: str, port: int) -> None:
        """Runs a stand-in until the lab ends."""
        runner = web.AppRunner(application, access_log=None)
        await runner.setup()
        self._stand_ins.append(runner)
        tls: ssl.SSLContext = self.authority.server_context("server")
        await web.TCPSite(runner, address, port, ssl_context=tls, shutdown_timeout=0.5).start()
