"""What to start, and at which loopback addresses."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from .binaries import Binaries

ETCD = "etcd"
API_SERVER = "api-server"
CONTROLLER_MANAGER = "controller-manager"
SCHEDULER = "scheduler"
SECOND_SCHEDULER = "second-scheduler"
PROGRAM_OF = {ETCD: "etcd", API_SERVER: "kube-apiserver", CONTROLLER_MANAGER: "kube-controller-manager",
              SCHEDULER: "kube-scheduler", SECOND_SCHEDULER: "kube-scheduler"}

SCHEDULER_USER = "system:kube-scheduler"

API_PORT = 6443
LINK_PORT = 6444
GATEWAY_PORT = 6445
INNER_API_PORT = 6446
ETCD_CLIENT_PORT = 2379
ETCD_PEER_PORT = 2380
ETCD_METRICS_PORT = 2381
CONTROLLER_MANAGER_PORT = 10257
WEBHOOK_PORT = 9443
KUBELET_PORT = 10250
SCHEDULER_PORT = 10259
SECOND_SCHEDULER_PORT = 10260
METRICS_SERVER_PORT = 4443
PROMETHEUS_PORT = 9090
STORE_PORTS = {"prometheus": PROMETHEUS_PORT, "untidy-prometheus": 9091, "victoria-metrics": 8428}
LEASE_SERIES_PORT = 8443
# Kubernetes refuses an endpoint on loopback, so the service gets this address. Nothing is ever sent to it, because
# the API server has Prometheus as its HTTP proxy.
PROMETHEUS_POD_ADDRESS = "192.0.2.90"


@dataclass(frozen=True)
class Layout:
    """How a distribution presents its schedulers."""

    labels: dict[str, str]
    namespace: str = "kube-system"
    pod_prefix: str = "kube-scheduler"
    has_pods: bool = True


LAYOUTS = {
    "kubeadm": Layout({"component": "kube-scheduler", "tier": "control-plane"}),
    "kops": Layout({"k8s-app": "kube-scheduler"}),
    "openshift": Layout({"app": "openshift-kube-scheduler", "scheduler": "true"},
                        "openshift-kube-scheduler", "openshift-kube-scheduler"),
    "managed": Layout({}, has_pods=False),
}


@dataclass(frozen=True)
class Replica:
    """One process of a component, and where it serves its metrics."""

    name: str  # the process's, in the lab's commands
    component: str
    host: str
    address: str
    port: int  # 0 if it serves no metrics
    namespace: str = "kube-system"
    pod: str = ""  # its pod's name, in a layout that has pods
    in_deployment: bool = False

    @property
    def scheme(self) -> str:
        return "http" if self.component == ETCD else "https"

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.address}:{self.port}"

    @property
    def health_path(self) -> str:
        return {ETCD: "/health", API_SERVER: "/livez"}.get(self.component, "/healthz")

    @property
    def host_name(self) -> str:
        """What it calls itself, as in a Lease."""
        return self.pod if self.in_deployment else self.host


@dataclass(frozen=True)
class Plan:
    folder: Path
    binaries: Binaries
    layout: Layout
    # Without it, only the schedulers have pods, and the other components are one process each, with no balancer.
    whole_plane: bool
    counts: dict[str, int]  # of replicas, by component
    etcd_quota: int | None
    controller_qps: int | None
    scheduler_port: int
    scheduler_qps: int
    election: tuple[int, int, int] | None  # lease duration, renew deadline and retry period, in seconds
    cold_standbys: bool
    own_identity: bool  # of the schedulers, which are otherwise administrators
    metrics_server: bool
    # A random /24 inside 127.0.0.0/8 lets several labs run side by side.
    network: str = field(default_factory=lambda: f"127.{random.randint(16, 250)}.{random.randint(1, 250)}")

    @property
    def hosts(self) -> list[str]:
        return [f"cp-{number}" for number in range(1, max(self.counts.values()) + 1)]

    @property
    def api_address(self) -> str:
        return f"{self.network}.3"

    @property
    def metrics_server_address(self) -> str:
        return f"{self.network}.4"

    @property
    def prometheus_address(self) -> str:
        return f"{self.network}.5"

    @property
    def server(self) -> str:
        return f"https://{self.api_address}:{API_PORT}"

    @property
    def inner_server(self) -> str:
        """Where the lab itself and the control plane reach the API."""
        return f"https://{self.api_address}:{INNER_API_PORT if self.whole_plane else API_PORT}"

    def store_url(self, name: str) -> str:
        return f"http://{self.prometheus_address}:{STORE_PORTS[name]}"

    def node_address(self, host: str) -> str:
        return f"{self.network}.{11 + self.hosts.index(host)}"

    def inner_address(self, host: str) -> str:
        """Plays the host's loopback. It is not the node's address, so only the port-forward leads to it."""
        return f"{self.network}.{21 + self.hosts.index(host)}"

    def pod_address(self, host: str) -> str:
        """Of the one pod on this host that is not on the host's network."""
        return f"{self.network}.{31 + self.hosts.index(host)}"

    def replicas(self, component: str) -> list[Replica]:
        hosts = self.hosts[:self.counts[component]]
        if component == SCHEDULER:
            return [Replica(host, component, host, self.inner_address(host), self.scheduler_port,
                            self.layout.namespace, f"{self.layout.pod_prefix}-{host}") for host in hosts]
        if self.whole_plane:
            port = {ETCD: ETCD_METRICS_PORT, API_SERVER: API_PORT, CONTROLLER_MANAGER: CONTROLLER_MANAGER_PORT}
            return [Replica(f"{component}-{host}", component, host, self.inner_address(host), port[component],
                            pod=f"{PROGRAM_OF[component]}-{host}") for host in hosts]
        place = {ETCD: (self.hosts[-1], f"{self.network}.2", ETCD_CLIENT_PORT),
                 API_SERVER: ("cp-1", self.api_address, API_PORT), CONTROLLER_MANAGER: ("cp-1", "", 0)}
        return [Replica(component, component, *place[component])]

    def second_schedulers(self, count: int, in_deployment: bool) -> list[Replica]:
        replicas = []
        for host in self.hosts[:count]:
            name = SECOND_SCHEDULER if count == 1 else f"{SECOND_SCHEDULER}-{host}"
            if in_deployment:
                suffix = "".join(random.choices("bcdfghjklmnpqrstvwxz2456789", k=5))
                replicas.append(Replica(name, SECOND_SCHEDULER, host, self.pod_address(host), SCHEDULER_PORT,
                                        pod=f"{SECOND_SCHEDULER}-7c5d8f9b64-{suffix}", in_deployment=True))
            else:
                replicas.append(Replica(name, SECOND_SCHEDULER, host, self.inner_address(host), SECOND_SCHEDULER_PORT,
                                        self.layout.namespace, f"{SECOND_SCHEDULER}-{host}"))
        return replicas
