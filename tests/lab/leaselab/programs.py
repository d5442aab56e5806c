"""Command lines, kubeconfigs and configuration files for the real programs."""

import base64
import json
import secrets
from collections.abc import Callable
from pathlib import Path

from .api import Json
from .pki import Authority
from .plan import (API_SERVER, CONTROLLER_MANAGER, ETCD, ETCD_CLIENT_PORT, ETCD_PEER_PORT, PROGRAM_OF, SCHEDULER,
                   SCHEDULER_USER, SECOND_SCHEDULER, Plan, Replica)
from .process import Process

_INNER_KUBECONFIG = "kubeconfig-inner"
_SCHEDULER_KUBECONFIG = "kubeconfig-scheduler"
_KUBEADM_NAMES = ("kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local")


def write_credentials(plan: Plan, authority: Authority) -> None:
    """`kubeconfig` has an administrator's certificate, `kubeconfig-token` an administrator's token, and
    `kubeconfig-guest` the token of the user `guest`, who is in the group leaseline-viewers and has no rights
    until a test grants some."""
    names = ["kubernetes.lab.test", *((*_KUBEADM_NAMES, *plan.hosts) if plan.whole_plane else ())]
    authority.issue("server", "/CN=kube-apiserver", f"IP:{plan.api_address},DNS:" + ",DNS:".join(names))
    authority.issue("admin", "/O=system:masters/CN=admin")
    tokens = {"admin": secrets.token_hex(16), "guest": secrets.token_hex(16)}
    # The same user by a token in the form of an OIDC id-token, {}.{"exp":99999999999}.SECRET, which kubectl will send.
    id_token = f"e30.eyJleHAiOjk5OTk5OTk5OTk5fQ.{tokens['admin']}"
    (plan.folder / "tokens.csv").write_text(
        f"{tokens['admin']},token-admin,1,system:masters\n{id_token},token-admin,1,system:masters\n"
        f"{tokens['guest']},guest,2,leaseline-viewers\n")

    def inline(name: str) -> str:
        return base64.b64encode((plan.folder / name).read_bytes()).decode()

    users = {
        "kubeconfig": {"client-certificate-data": inline("admin.crt"), "client-key-data": inline("admin.key")},
        "kubeconfig-token": {"token": tokens["admin"]},
        "kubeconfig-guest": {"token": tokens["guest"]},
    }
    cluster = {"server": plan.server, "certificate-authority-data": inline("ca.crt")}
    for name, user in users.items():
        _write_json(plan.folder / name, {
            "apiVersion": "v1", "kind": "Config", "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": "lab", "user": user}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
        })
    inner = json.loads((plan.folder / "kubeconfig").read_text().replace(plan.server, plan.inner_server))
    _write_json(plan.folder / _INNER_KUBECONFIG, inner)
    if plan.own_identity:
        inner["users"][0]["user"]["as"] = SCHEDULER_USER
    _write_json(plan.folder / _SCHEDULER_KUBECONFIG, inner)


def relayed_kubeconfig(plan: Plan, name: str, port: int, like: str = "kubeconfig") -> Path:
    """Writes a kubeconfig with the user of `like`, for another port of the API server's address."""
    path = plan.folder / name
    path.write_text((plan.folder / like).read_text().replace(plan.server, f"https://{plan.api_address}:{port}"))
    return path


def process(plan: Plan, replica: Replica) -> Process:
    builders: dict[str, Callable[[Plan, Replica], Process]] = {
        ETCD: _etcd, API_SERVER: _api_server, CONTROLLER_MANAGER: _controller_manager, SCHEDULER: scheduler,
        SECOND_SCHEDULER: _second_scheduler}
    return builders[replica.component](plan, replica)


def _etcd(plan: Plan, replica: Replica) -> Process:
    client, peer = f"http://{replica.address}:{ETCD_CLIENT_PORT}", f"http://{replica.address}:{ETCD_PEER_PORT}"
    members = ",".join(f"{member.host}=http://{member.address}:{ETCD_PEER_PORT}" for member in plan.replicas(ETCD))
    flags = [f"--name={replica.host}", f"--data-dir=etcd/{replica.host}", "--logger=zap",
             f"--listen-client-urls={client}", f"--advertise-client-urls={client}",
             f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}", f"--initial-cluster={members}"]
    if plan.whole_plane:
        flags += [f"--listen-metrics-urls={replica.url}", "--snapshot-count=10000"]
    else:
        flags += ["--heartbeat-interval=20", "--election-timeout=100"]
    if plan.etcd_quota:
        flags += [f"--quota-backend-bytes={plan.etcd_quota}"]
    return _process(plan, replica, flags)


def _api_server(plan: Plan, replica: Replica) -> Process:
    members = ",".join(f"http://{member.address}:{ETCD_CLIENT_PORT}" for member in plan.replicas(ETCD))
    flags = [
        f"--bind-address={replica.address}", f"--secure-port={replica.port}",
        f"--advertise-address={plan.node_address(replica.host) if plan.whole_plane else replica.address}",
        "--endpoint-reconciler-type=none", f"--etcd-servers={members}",
        "--tls-cert-file=server.crt", "--tls-private-key-file=server.key", "--client-ca-file=ca.crt",
        "--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-account-key-file=server.key",
        "--service-cluster-ip-range=10.96.0.0/16", "--kubelet-preferred-address-types=InternalIP",
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        "--requestheader-client-ca-file=ca.crt", "--requestheader-allowed-names=front-proxy",
        "--requestheader-username-headers=X-Remote-User",
        "--vmodule=cache_watcher=1",  # Logs each watch that it drops, with its selectors.
    ]
    if plan.binaries.minor >= 20:
        flags += ["--service-account-issuer=https://kubernetes.lab.test",
                  "--service-account-signing-key-file=server.key"]
    else:
        flags += ["--insecure-port=0"]
    server = _process(plan, replica, flags)
    server.environment = {"NO_PROXY": "", "no_proxy": "", "HTTP_PROXY": plan.store_url("prometheus")}
    return server


def _controller_manager(plan: Plan, replica: Replica) -> Process:
    # With no kubelets, the node lifecycle and garbage collection controllers would evict every pod.
    controllers = "horizontalpodautoscaling" + (",deployment,replicaset" if plan.whole_plane else "")
    flags = [f"--kubeconfig={_INNER_KUBECONFIG}", f"--controllers={controllers}",
             "--horizontal-pod-autoscaler-sync-period=2s"]
    if plan.whole_plane:
        flags += [*_serving_flags(replica), *_election_flags(plan)]
    else:
        flags += ["--secure-port=0", f"--leader-elect={_boolean(plan.election is not None)}"]
    if plan.controller_qps:
        flags += [f"--kube-api-qps={plan.controller_qps}", f"--kube-api-burst={plan.controller_qps * 3 // 2}"]
    if plan.binaries.minor < 22:
        flags += ["--port=0"]
    return _process(plan, replica, flags)


def scheduler(plan: Plan, replica: Replica, kubeconfig: str = _SCHEDULER_KUBECONFIG) -> Process:
    flags = _serving_flags(replica)
    # kubeadm configures its scheduler by flags, but there is no flag for cold standbys.
    if plan.binaries.minor >= 25 and (plan.cold_standbys or not plan.whole_plane):
        _write_json(plan.folder / f"{replica.name}.json", _scheduler_configuration(plan, kubeconfig))
        flags += [f"--config={replica.name}.json"]
    else:
        flags += [f"--kubeconfig={kubeconfig}", *_election_flags(plan),
                  f"--leader-elect-resource-namespace={plan.layout.namespace}",
                  f"--kube-api-qps={plan.scheduler_qps}", f"--kube-api-burst={2 * plan.scheduler_qps}"]
        if plan.binaries.minor < 23:
            flags += ["--port=0"]
    return _process(plan, replica, flags)


def _second_scheduler(plan: Plan, replica: Replica) -> Process:
    """A copy of the scheduler, with a profile and a Lease of its own."""
    configuration = _scheduler_configuration(plan, _INNER_KUBECONFIG)
    configuration["profiles"] = [{"schedulerName": SECOND_SCHEDULER}]
    configuration["leaderElection"].update(leaderElect=True, resourceName=SECOND_SCHEDULER)
    _write_json(plan.folder / f"{SECOND_SCHEDULER}.json", configuration)
    return _process(plan, replica, [*_serving_flags(replica), f"--config={SECOND_SCHEDULER}.json"])


def _serving_flags(replica: Replica) -> list[str]:
    return [f"--bind-address={replica.address}", f"--secure-port={replica.port}",
            f"--authentication-kubeconfig={_INNER_KUBECONFIG}", f"--authorization-kubeconfig={_INNER_KUBECONFIG}"]


def _election_flags(plan: Plan) -> list[str]:
    lease, deadline, retry = _election_timings(plan)
    return [f"--leader-elect={_boolean(plan.election is not None)}", f"--leader-elect-lease-duration={lease}",
            f"--leader-elect-renew-deadline={deadline}", f"--leader-elect-retry-period={retry}"]


def _election_timings(plan: Plan) -> list[str]:
    return [f"{seconds}s" for seconds in plan.election or (15, 10, 2)]


def _scheduler_configuration(plan: Plan, kubeconfig: str) -> Json:
    lease, deadline, retry = _election_timings(plan)
    return {
        "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": kubeconfig, "qps": plan.scheduler_qps, "burst": 2 * plan.scheduler_qps},
        "leaderElection": {"leaderElect": plan.election is not None, "leaseDuration": lease,
                           "renewDeadline": deadline, "retryPeriod": retry,
                           "resourceNamespace": plan.layout.namespace},
        **({"delayCacheUntilActive": True} if plan.cold_standbys else {}),
    }


def _process(plan: Plan, replica: Replica, flags: list[str]) -> Process:
    program = plan.binaries.paths[PROGRAM_OF[replica.component]]
    created = Process(replica.name, [program, *flags], plan.folder, replica.host)
    created.host_name = replica.host_name
    # etcd exits with 0 if it is the first process, and Go's runtime with 2 if a program has no handler.
    created.exit_code_on_sigterm = 0 if replica.component == ETCD else 2
    return created


def _boolean(value: bool) -> str:
    return "true" if value else "false"


def _write_json(path: Path, content: dict[str, object]) -> None:
    path.write_text(json.dumps(content, indent=2))
