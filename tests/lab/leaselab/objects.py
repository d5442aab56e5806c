"""The API objects that the lab creates."""

import hashlib
import random
import time
from datetime import datetime, timezone

from .api import Json
from .plan import KUBELET_PORT, METRICS_SERVER_PORT, Plan


def timestamp(unix_time: float | None = None) -> str:
    """Of now, unless a time is given."""
    return datetime.fromtimestamp(unix_time or time.time(), timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


def ready_condition(ready: bool) -> Json:
    if ready:
        state = {"status": "True", "reason": "KubeletReady", "message": "kubelet is posting ready status"}
    else:
        state = {"status": "Unknown", "reason": "NodeStatusUnknown", "message": "Kubelet stopped posting node status."}
    return {"type": "Ready", "lastHeartbeatTime": timestamp(), "lastTransitionTime": timestamp(), **state}


def worker_node(plan: Plan, name: str, system: str) -> Json:
    room = {"cpu": "32", "memory": "128Gi", "pods": "1000"}
    return {
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "kubernetes.io/os": system}},
        "status": {"capacity": room, "allocatable": room, "conditions": [ready_condition(True)],
                   "nodeInfo": {"operatingSystem": system, "kubeletVersion": f"v{plan.binaries.version}"}},
    }


def make_realistic(node: Json) -> Json:
    """Brings a node to the 10 KB that a kubelet's report has, most of it the list of images."""
    name = node["metadata"]["name"]
    node["metadata"]["labels"].update({f"example.test/label-{number}": f"value-{number}" for number in range(12)})
    node["status"]["conditions"] += [
        {**ready_condition(True), "type": kind, "status": "False", "reason": f"KubeletHasNo{kind}"}
        for kind in ("MemoryPressure", "DiskPressure", "PIDPressure")]
    images = [f"example.test/team-{number}/service" for number in random.Random(name).sample(range(200), 40)]
    node["status"]["images"] = [
        {"names": [f"{image}@sha256:{hashlib.sha256(image.encode()).hexdigest()}", f"{image}:v1.2.3"],
         "sizeBytes": 100_000_000} for image in images]
    return node


def control_plane_node(plan: Plan, host: str) -> Json:
    role = "node-role.kubernetes.io/" + ("control-plane" if plan.binaries.minor >= 20 else "master")
    room = {"cpu": "2", "memory": "2Gi", "pods": "110"}
    node = worker_node(plan, host, "linux")
    node["metadata"]["labels"][role] = ""
    node["spec"] = {"taints": [{"key": role, "effect": "NoSchedule"}]}
    node["status"].update(capacity=room, allocatable=room,
                          addresses=[{"type": "InternalIP", "address": plan.node_address(host)}],
                          daemonEndpoints={"kubeletEndpoint": {"Port": KUBELET_PORT}})
    return node


def load_pod(name: str, *, fits: bool, gated: bool, scheduler: str) -> Json:
    resources = {"requests": {"cpu": "1m" if fits else "4000"}}
    return {
        "metadata": {"name": name, "labels": {"app": "load"}},
        "spec": {"schedulerName": scheduler,
                 "containers": [{"name": "pause", "image": "pause", "resources": resources}],
                 **({"schedulingGates": [{"name": "lab.test/hold"}]} if gated else {})},
    }


def deployment(name: str, replicas: int) -> Json:
    labels = {"app": name}
    spec = load_pod(name, fits=True, gated=False, scheduler="default-scheduler")["spec"]
    return {"metadata": {"name": name},
            "spec": {"replicas": replicas, "selector": {"matchLabels": labels},
                     "template": {"metadata": {"labels": labels}, "spec": spec}}}


def add_claim(pod: Json, claim: str) -> None:
    pod["spec"]["resourceClaims"] = [{"name": "device", "resourceClaimName": claim}]
    pod["spec"]["containers"][0]["resources"]["claims"] = [{"name": "device"}]


def add_anti_affinity(pod: Json, terms: int) -> None:
    """No pod matches a term, so the only effect is the scheduler's work."""
    pod["spec"]["affinity"] = {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [
        {"weight": 1, "podAffinityTerm": {"topologyKey": "kubernetes.io/hostname",
                                          "labelSelector": {"matchLabels": {"app": f"rival-{number}"}}}}
        for number in range(terms)]}}


def metrics_service(plan: Plan) -> Json:
    return {"metadata": {"name": "metrics-server"},
            "spec": {"type": "ExternalName", "externalName": plan.metrics_server_address}}


def metrics_api_service() -> Json:
    return {
        "metadata": {"name": "v1beta1.metrics.k8s.io"},
        "spec": {"group": "metrics.k8s.io", "version": "v1beta1", "insecureSkipTLSVerify": True,
                 "groupPriorityMinimum": 100, "versionPriority": 100,
                 "service": {"namespace": "kube-system", "name": "metrics-server", "port": METRICS_SERVER_PORT}},
    }
