"""What to start, and at which loopback addresses."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from .binaries import Binaries

API_PORT = 6443
LINK_PORT = 6444
GATEWAY_PORT = 6445
KUBELET_PORT = 10250
SECOND_SCHEDULER = "second-scheduler"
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
class Plan:
    folder: Path
    binaries: Binaries
    layout: Layout
    schedulers: int
    scheduler_port: int
    scheduler_qps: int
    election: tuple[int, int, int] | None  # lease duration, renew deadline and retry period, in seconds
    cold_standbys: bool
    metrics_server: bool
    # A random /24 inside 127.0.0.0/8 lets several labs run side by side.
    network: str = field(default_factory=lambda: f"127.{random.randint(16, 250)}.{random.randint(1, 250)}")

    @property
    def hosts(self) -> list[str]:
        return [f"cp-{number}" for number in range(1, self.schedulers + 1)]

    @property
    def etcd_address(self) -> str:
        return f"{self.network}.2"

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

    def store_url(self, name: str) -> str:
        return f"http://{self.prometheus_address}:{STORE_PORTS[name]}"

    def node_address(self, host: str) -> str:
        return f"{self.network}.{11 + self.hosts.index(host)}"

    def scheduler_address(self, host: str) -> str:
        """Not its node's address, so that only the port-forward reaches it, as on kubeadm."""
        return f"{self.network}.{21 + self.hosts.index(host)}"
