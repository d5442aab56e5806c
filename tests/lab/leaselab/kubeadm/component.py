"""`lab-component`, with which the command signals a component's container or reads its own metrics."""

import argparse
import json
import ssl
import sys
import time
import urllib.request
from typing import Any

from ..errors import LabError, exit_status
from ..plan import (API_PORT, API_SERVER, CONTROLLER_MANAGER, CONTROLLER_MANAGER_PORT, ETCD, ETCD_METRICS_PORT,
                    PROGRAM_OF, SCHEDULER, SCHEDULER_PORT)
from .isolation import HOST
from .tools import run

_URLS = {ETCD: f"http://127.0.0.1:{ETCD_METRICS_PORT}", API_SERVER: f"https://127.0.0.1:{API_PORT}",
         CONTROLLER_MANAGER: f"https://127.0.0.1:{CONTROLLER_MANAGER_PORT}",
         SCHEDULER: f"https://127.0.0.1:{SCHEDULER_PORT}"}
_CTR = ("ctr", "--namespace", "k8s.io")
# kubeadm gives this certificate an administrator's rights.
_CLIENT = "/etc/kubernetes/pki/apiserver-kubelet-client"
_WAIT_SECONDS = 360  # The kubelet holds a container back for five minutes at most.


def _container(component: str) -> tuple[str, str]:
    """The ID of its running container, and the pid of that container's process."""
    named = run(*_CTR, "containers", "list", "--quiet",
                f'labels."io.kubernetes.container.name"=={PROGRAM_OF[component]},'
                f'labels."io.kubernetes.pod.name"=={PROGRAM_OF[component]}-{HOST}').split()
    for task in run(*_CTR, "tasks", "list").splitlines():
        container, pid, state = task.split()
        if container in named and state != "STOPPED":
            return container, pid
    raise LabError(f"{component} is not running. Wait for the kubelet with `lab-component wait {component}`.")


def _metrics(component: str) -> str:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # The scheduler and the controller-manager sign their own certificates.
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    tls.load_cert_chain(f"{_CLIENT}.crt", f"{_CLIENT}.key")
    try:
        with urllib.request.urlopen(f"{_URLS[component]}/metrics", timeout=10, context=tls) as reply:
            return str(reply.read().decode().rstrip("\n"))
    except OSError as error:
        raise LabError(f"{component} did not serve /metrics: {error}") from error


def _wait(component: str) -> dict[str, Any]:
    """Returns the container's status, once the pod reports the container that runs now as ready."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            pod = json.loads(run("kubectl", "get", "pod", f"{PROGRAM_OF[component]}-{HOST}", "--namespace=kube-system",
                                 "--request-timeout=5s", "-o", "json"))
            status: dict[str, Any] = pod["status"]["containerStatuses"][0]
            if status["ready"] and status["containerID"].endswith(_container(component)[0]):
                return status
            problem = f"Its state is {json.dumps(status['state'])}."
        except LabError as error:
            problem = str(error)
        if time.monotonic() > deadline:
            raise LabError(f"Waited {_WAIT_SECONDS} s for {component}. {problem}")
        time.sleep(1)


def _act(action: str, component: str) -> str:
    if action == "metrics":
        return _metrics(component)
    if action == "wait":
        return json.dumps(_wait(component))
    container, pid = _container(component)
    if action != "pid":
        run(*_CTR, "tasks", "kill", "--signal", f"SIG{action.upper()}", container)
    return pid


def main() -> int:
    parser = argparse.ArgumentParser(prog="lab-component", description="Acts on a component of the kubeadm cluster.")
    parser.add_argument("action", choices=("kill", "term", "stop", "cont", "pid", "wait", "metrics"),
                        help="send a signal and print the pid; only print it; wait until the container is ready and "
                        "print its status; or print its /metrics")
    parser.add_argument("component", choices=_URLS)
    options = parser.parse_args()
    print(_act(options.action, options.component))
    return 0


if __name__ == "__main__":
    sys.exit(exit_status("lab-component", main))
