"""The lab's command line."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from .binaries import DEFAULT_VERSION
from .plan import CONTROLLER_MANAGER, ETCD, LAYOUTS, SCHEDULER, SCHEDULER_PORT, SECOND_SCHEDULER
from .standins.metrics_server import MODES
from .standins.pod_starts import FATES

_PROCESS_HELP = ("any that `status` lists, such as cp-1 (a scheduler) or etcd-cp-2; leader, etcd-leader or "
                 "controller-manager-leader; or a component, such as etcd or api-server, for all its replicas")


def _election(text: str) -> tuple[int, int, int]:
    lease, deadline, retry = map(int, text.split(","))
    return lease, deadline, retry


def _not_negative(text: str) -> float:
    if not 0 <= float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text} is not a number from 0 up")
    return float(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)


def _above_zero_up_to(most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < float(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not above 0 and at most {most:g}")
        return float(text)

    return number


def _add_up(up: argparse.ArgumentParser) -> None:
    up.add_argument("--version", help=f"the Kubernetes version (default: what is installed, else {DEFAULT_VERSION})")
    up.add_argument("--bin", default=os.environ.get("LEASELINE_LAB_BIN"), help="a folder with the programs")
    up.add_argument("--minutes", type=float, default=60, help="end by itself after this long (default: 60)")
    up.add_argument("--until-eof", action="store_true", help="also end when standard input closes")
    up.add_argument("--nodes", type=int, default=20, help="worker nodes, of 1,000 pods each (default: 20)")
    up.add_argument("--whole-plane", action="store_true",
                    help="three replicas of each component, each with a pod, and haproxy before the API servers")
    for flag in ("--etcd-members", "--api-servers", "--controller-managers"):
        up.add_argument(flag, type=int, choices=range(1, 4),
                        help="a whole plane with this many (default: 3 with --whole-plane, else 1)")
    up.add_argument("--etcd-quota", type=_positive, metavar="BYTES", help="(default: etcd's own, 2 GiB)")
    up.add_argument("--controller-qps", type=_positive, help="each controller's requests a second (default: 20)")
    up.add_argument("--schedulers", type=int, default=3, choices=range(1, 6))
    up.add_argument("--scheduler-port", type=int, default=SCHEDULER_PORT)
    up.add_argument("--scheduler-qps", type=int, default=50, help="binds a second at most (default: 50)")
    up.add_argument("--own-identity", action="store_true",
                    help="the schedulers act as system:kube-scheduler, so that priority and fairness applies to them")
    up.add_argument("--election", type=_election, default=(15, 10, 2), metavar="LEASE,DEADLINE,RETRY",
                    help="election timings in seconds (default: 15,10,2)")
    up.add_argument("--no-election", action="store_true", help="no Lease, as on minikube; use with --schedulers 1")
    up.add_argument("--cold-standbys", action="store_true", help="set delayCacheUntilActive")
    up.add_argument("--layout", choices=LAYOUTS, default="kubeadm", help="how the schedulers show in the API")
    up.add_argument("--no-metrics-server", action="store_true")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lab", description="A real Kubernetes control plane on loopback.")
    default_folder = os.environ.get("LEASELINE_LAB") or f"{tempfile.gettempdir()}/leaseline-lab-{os.getuid()}"
    parser.add_argument("--dir", type=lambda text: Path(text).absolute(), default=default_folder,
                        help="the lab's folder (default: %(default)s)")
    add = parser.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser

    _add_up(add("up", help="start the lab, print the path of its kubeconfig, and run until interrupted"))
    add("down", help="end the lab")
    add("status", help="addresses, process ids and the leaders, as JSON")
    add("witness", help="what the lab did, and every election, bind and start that it saw, as JSON")
    add("metrics", help="print a process's own /metrics").add_argument("process")
    add("kubectl", help="run the lab's kubectl, with the arguments that follow")

    nodes = add("nodes", help="create worker nodes")
    nodes.add_argument("count", type=int)
    nodes.add_argument("--os", choices=("linux", "windows"), default="linux")
    nodes.add_argument("--realistic", action="store_true", help="give each the 10 KB of a real one")
    state = add("node-state", help="set nodes' Ready condition")
    state.add_argument("state", choices=("ready", "not-ready"))
    state.add_argument("names", nargs="+")
    churn = add("churn-nodes", help="make the workers report in turn, and every tenth report change its readiness")
    churn.add_argument("rate", type=_above_zero_up_to(1000), help="reports a second")
    churn.add_argument("--seconds", type=_above_zero_up_to(600), default=60, help="for how long (default: 60)")

    pods = add("pods", help="create pods, and return when the last is created")
    pods.add_argument("count", type=int)
    pods.add_argument("--rate", type=float, default=0, help="pods a second (default: as fast as possible)")
    pods.add_argument("--unfit", action="store_true", help="ask for more CPU than any node has")
    pods.add_argument("--bound", action="store_true", help="create them on a node already")
    pods.add_argument("--gated", action="store_true", help="give them a scheduling gate")
    pods.add_argument("--padding", type=int, default=0, metavar="KB", help="make each larger, by 260 KB at most")
    pods.add_argument("--anti-affinity", type=int, default=0, metavar="TERMS",
                      help="make the scheduler try so many terms on every other pod")
    pods.add_argument("--claim", metavar="NAME", help="make them wait for this ResourceClaim, which is not created")
    pods.add_argument("--scheduler-name", default="default-scheduler")
    pods.add_argument("--retry", action="store_true", help="try each until it exists, as a controller does")
    pods.add_argument("--fate", choices=FATES, help="what becomes of them after `starts` (default: run)")
    add("delete-pods", help="delete all pods of the load at once, with their Deployments").add_argument(
        "--pending", action="store_true", help="only those that have no node")
    starts = add("starts", help="from now on, start each pod some time after it gets a node")
    starts.add_argument("least", type=_not_negative, metavar="MS")
    starts.add_argument("most", type=_not_negative, nargs="?", metavar="MOST_MS", help="draw each delay up to this")
    add("wait-started", help="wait until this many pods have started in all").add_argument("count", type=int)
    add("deployment", help="create a Deployment, and print its name").add_argument("replicas", type=_positive)
    add("wait-bound", help="wait until this many pods have been bound in all").add_argument("count", type=int)

    for name, signal in {"kill": "SIGKILL", "term": "SIGTERM", "stop": "SIGSTOP", "cont": "SIGCONT"}.items():
        add(name, help=f"send {signal} to a process, and print its name").add_argument("process", help=_PROCESS_HELP)
    restart = add("restart", help="kill a process if it runs, start it anew, and print its name")
    restart.add_argument("process", help=_PROCESS_HELP)
    restart.add_argument("--reason", help="what its pod gives as the reason for the last exit, such as OOMKilled")
    add("cut-off", help="restart a standby so that it fills its cache and then hears no more").add_argument("process")
    wait = add("wait-leader", help="wait until a running replica leads, and print its host")
    wait.add_argument("--of", choices=(SCHEDULER, ETCD, CONTROLLER_MANAGER, SECOND_SCHEDULER), default=SCHEDULER)
    wait.add_argument("--other-than", metavar="HOST_OR_PROCESS")

    disk = add("slow-disk", help="delay each of etcd's syncs, and print the members' names")
    disk.add_argument("milliseconds", type=_not_negative, help="0 removes the delay")
    disk.add_argument("members", nargs="*", help="such as etcd-cp-2 or etcd-leader (default: all)")
    add("webhook", help="make an admission webhook delay each new pod, and print its name").add_argument(
        "milliseconds", type=_not_negative, help="0 removes the webhook")
    add("priority-level", help="overflow a tiny priority level, and count the answers as JSON").add_argument(
        "--seconds", type=_above_zero_up_to(600), default=10, help="how long the burst lasts (default: 10)")
    add("crowd-out", help="put the schedulers into a priority level whose seats are all held").add_argument(
        "--seconds", type=_above_zero_up_to(50), default=20, help="how long they are held (default: 20)")
    add("compact-etcd", help="drop all of etcd's history")
    host = add("host", help="make a host and its kubelet fall silent, or boot it anew")
    host.add_argument("action", choices=("lose", "boot"))
    host.add_argument("name", help="such as cp-2")
    add("fill-etcd", help="fill etcd to a share of its quota, and print its size as JSON").add_argument(
        "percent", type=_above_zero_up_to(100), help="at 100, etcd refuses all writes until `replace` or `restore`")

    second = add("second-scheduler", help="start another scheduler, with its own profile, port and Lease")
    second.add_argument("--replicas", type=_positive, default=1, help="on cp-1, cp-2 and so on (default: 1)")
    second.add_argument("--as-deployment", action="store_true", help="give it a Deployment's pods, not static ones")
    add("elections", help="kill the schedulers, leave their Lease behind, and start cp-1 alone").add_argument(
        "state", choices=("off",))
    heartbeats = add("heartbeats", help="give workers a Lease each in kube-system, and renew it every 2 s")
    either = heartbeats.add_mutually_exclusive_group(required=True)
    either.add_argument("count", type=int, nargs="?", help="workers that are missing are created")
    either.add_argument("--drop", metavar="NODE", help="stop renewing this node's Lease")

    link = add("link", help="start or retune a relay to the API server, and print the path of a kubeconfig for it")
    link.add_argument("action", nargs="?", choices=("pause", "resume", "cut", "stop"))
    link.add_argument("--delay", type=_not_negative, default=0, metavar="MS", help="round trip (default: none)")
    link.add_argument("--rate", type=_not_negative, default=0, metavar="MBIT",
                      help="Mbit/s each way, shared by all connections (default: no limit)")
    gateway = add("gateway", help="start nginx before the API server, and print the path of a kubeconfig for it")
    gateway.add_argument("action", nargs="?", choices=("stop",))
    gateway.add_argument("--unbuffered", action="store_true", help="set proxy_buffering off")
    gateway.add_argument("--drop-upgrade", action="store_true", help="pass no WebSocket upgrade on")

    add("snapshot", help="keep a copy of etcd's data")
    restore = add("restore", help="put that copy back, and restart the control plane")
    restore.add_argument("--only-etcd", action="store_true", help="restart nothing but etcd")
    replace = add("replace", help="put a new, empty cluster at the same address, with the same certificates")
    replace.add_argument("--nodes", type=int, default=5, help="worker nodes (default: 5)")

    for name, kind in {"prometheus": "a Prometheus", "victoria-metrics": "a VictoriaMetrics",
                       "untidy-prometheus": "a Prometheus with a dead job and a second endpoint"}.items():
        store = add(name, help=f"scrape the control plane with {kind}, and print its URL")
        store.add_argument("--lease-series", action="store_true", help="also give it kube-state-metrics' Lease series")
        store.add_argument("--as-often", action="store_true", help="scrape each replica as often as Leaseline does")

    metrics = add("metrics-server", help="make metrics-server work, fail with 503, list nothing, or misreport nodes")
    metrics.add_argument("mode", choices=MODES)
    metrics.add_argument("nodes", nargs="*", help="for omit and zero-cpu")
    return parser


def parse(words: list[str]) -> argparse.Namespace:
    """All that follows the command `kubectl` is kubectl's own. argparse would claim an option that comes first."""
    command = 0
    while command < len(words) and words[command].startswith("-"):
        command += 1 if "=" in words[command] else 2
    if words[command:command + 1] != ["kubectl"]:
        return _parser().parse_args(words)
    options = _parser().parse_args(words[:command + 1])
    options.arguments = words[command + 1:]
    return options
