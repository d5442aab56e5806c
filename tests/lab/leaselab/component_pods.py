"""The pods by which the control plane's processes show in the API."""

from .api import Json
from .plan import API_SERVER, CONTROLLER_MANAGER, ETCD, PROGRAM_OF, SCHEDULER, SECOND_SCHEDULER, Plan, Replica

_CPU_REQUESTS = {ETCD: "100m", API_SERVER: "250m", CONTROLLER_MANAGER: "200m"}


def pod(plan: Plan, replica: Replica, command: list[str], node_uid: str) -> Json:
    """`command` is what the process runs."""
    if replica.in_deployment:
        return _deployment_pod(plan, replica, command)
    program = PROGRAM_OF[replica.component]
    is_scheduler = replica.component in (SCHEDULER, SECOND_SCHEDULER)
    spec: Json = {"nodeName": replica.host, "hostNetwork": True}
    if plan.whole_plane:
        spec.update(containers=[_kubeadm_container(plan, replica, command)], priorityClassName="system-node-critical")
    else:
        spec.update(containers=[{"name": program, "image": program,
                                 "command": [program, "--bind-address=127.0.0.1", f"--secure-port={replica.port}"]}])
    return {
        "metadata": {
            "name": replica.pod,
            "labels": plan.layout.labels if is_scheduler else {"component": program, "tier": "control-plane"},
            "annotations": {"kubernetes.io/config.mirror": replica.host, "kubernetes.io/config.source": "file"},
            "ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": replica.host, "uid": node_uid,
                                 "controller": True}],
        },
        "spec": spec,
    }


def _kubeadm_container(plan: Plan, replica: Replica, command: list[str]) -> Json:
    program = PROGRAM_OF[replica.component]
    # kubeadm names the port from 1.34 on. Before, only the probes and the flags give it.
    names_port = plan.binaries.minor >= 34

    def probe(path: str) -> Json:
        return {"httpGet": {"host": replica.address, "path": path, "scheme": replica.scheme.upper(),
                            "port": "probe-port" if names_port else replica.port}, "timeoutSeconds": 15}

    container: Json = {"name": program, "image": _image(plan, replica), "command": [program, *command[1:]],
                       "resources": {"requests": {"cpu": _CPU_REQUESTS.get(replica.component, "100m")}},
                       "livenessProbe": probe(replica.health_path), "startupProbe": probe(replica.health_path)}
    if replica.component == API_SERVER:
        container["readinessProbe"] = probe("/readyz")
    if names_port:
        container["ports"] = [{"name": "probe-port", "containerPort": replica.port}]
    return container


def _deployment_pod(plan: Plan, replica: Replica, command: list[str]) -> Json:
    """Its ReplicaSet does not exist, so no controller replaces or removes the pod."""
    replica_set = replica.pod.rpartition("-")[0]
    probe = {"httpGet": {"path": replica.health_path, "port": replica.port, "scheme": "HTTPS"}}
    return {
        "metadata": {
            "name": replica.pod, "generateName": f"{replica_set}-",
            "labels": {"component": "scheduler", "tier": "control-plane",
                       "pod-template-hash": replica_set.rpartition("-")[2]},
            "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": replica_set,
                                 "uid": "00000000-0000-4000-8000-000000000001", "controller": True}],
        },
        "spec": {"nodeName": replica.host,
                 "containers": [{"name": "kube-second-scheduler", "image": _image(plan, replica),
                                 "command": ["/usr/local/bin/kube-scheduler", *command[1:]],
                                 "livenessProbe": probe, "readinessProbe": probe}]},
    }


def _image(plan: Plan, replica: Replica) -> str:
    tag = f"{plan.binaries.etcd_version}-0" if replica.component == ETCD else f"v{plan.binaries.version}"
    return f"lab.test/{PROGRAM_OF[replica.component]}:{tag}"
