"""Starts containerd and the kubelet, and lets kubeadm lay the control plane out."""

import json
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from .. import binaries
from ..errors import LabError
from .isolation import ADDRESS, HOST
from .tools import PAUSE_IMAGE, REPOSITORY, Tools, run

_KUBERNETES = Path("/etc/kubernetes")
_CRI_SOCKET = "unix:///run/containerd/containerd.sock"


class Node:
    def __init__(self, tools: Tools, state: Path) -> None:
        self._tools, self._state = tools, state
        self.bin = state / "bin"  # Must be on PATH.
        self.kubeconfig = _KUBERNETES / ("super-admin.conf" if tools.minor >= 29 else "admin.conf")
        self._daemons: dict[str, subprocess.Popen[bytes]] = {}

    def start(self) -> None:
        self._fill_bin()
        self._start_containerd()
        configuration = self._write("kubeadm.yaml", self._kubeadm_configuration())

        def phase(*name: str) -> None:
            run(f"{self._tools.kubernetes}/kubeadm", "init", "phase", *name, "--config", configuration)

        for name in (("certs", "all"), ("kubeconfig", "all"), ("etcd", "local"), ("control-plane", "all")):
            phase(*name)
        self._fit_manifest_to_etcd()
        self._start_kubelet()
        self._wait_for("the node to register", lambda: self._kubectl("get", "node", HOST) != "")
        phase("mark-control-plane")
        self._wait_for("the control plane's four pods", self._control_plane_is_ready)
        self._wait_for("the default service account", lambda: self._kubectl("get", "serviceaccount", "default") != "")
        self._wait_for("the node to take pods",
                       lambda: "taints" not in json.loads(self._kubectl("get", "node", HOST, "-o", "json"))["spec"])

    def _fill_bin(self) -> None:
        self.bin.mkdir()
        debian = Path(self._tools.debian)
        for name in ("containerd", "containerd-shim-runc-v2", "ctr"):
            (self.bin / name).symlink_to(debian / "usr/bin" / name)
        # The cgroups are the host's and read-only, and crun can do without them where runc can't.
        scripts = {"runc": ["env", f"LD_LIBRARY_PATH={binaries.library_path(debian)}", f"{debian}/usr/bin/crun",
                            "--cgroup-manager=disabled"],
                   "kubectl": ["env", f"HOME={self._state}", self._tools.kubectl],  # It keeps a cache there.
                   "lab-component": ["env", f"PYTHONPATH={Path(__file__).parents[2]}", sys.executable, "-B", "-m",
                                     f"{__package__}.component"]}
        for name, command in scripts.items():
            self._write(f"bin/{name}", f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n').chmod(0o755)

    def _start_containerd(self) -> None:
        (self._state / "cni").mkdir()
        self._write("cni/10.conflist", json.dumps({"cniVersion": "0.4.0", "name": "pods", "plugins": [
            {"type": "bridge", "bridge": "cni0", "ipam": {"type": "host-local", "subnet": "10.244.0.0/24"}}]}))
        self._start_daemon("containerd", "--config", self._write("containerd.toml", f"""
version = 2
root = "{self._state}/containerd"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "{PAUSE_IMAGE}"
  disable_cgroup = true
  disable_apparmor = true
  restrict_oom_score_adj = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "{self._tools.debian}/usr/lib/cni"
    conf_dir = "{self._state}/cni"
"""))
        self._wait_for("containerd", lambda: run("ctr", "version") != "")
        for image in Path(self._tools.images).glob("*.tar"):
            run("ctr", "--namespace", "k8s.io", "images", "import", image)

    def _kubeadm_configuration(self) -> str:
        minor = self._tools.minor
        version = "kubeadm.k8s.io/" + ("v1beta4" if minor >= 31 else "v1beta3" if minor >= 22 else "v1beta2")
        return "\n---\n".join(json.dumps({"apiVersion": version, **document}) for document in (
            {"kind": "InitConfiguration", "localAPIEndpoint": {"advertiseAddress": ADDRESS},
             "nodeRegistration": {"name": HOST, "criSocket": _CRI_SOCKET, "taints": []}},
            {"kind": "ClusterConfiguration", "kubernetesVersion": f"v{self._tools.version}",
             "imageRepository": REPOSITORY, "etcd": {"local": {"imageTag": f"{self._tools.etcd_version}-0"}}}))

    def _fit_manifest_to_etcd(self) -> None:
        """kubeadm writes flags and probes for the etcd of its day, and conda-forge's can be older."""
        if self._tools.etcd_version.startswith("3.4."):
            manifest = _KUBERNETES / "manifests/etcd.yaml"
            text = re.sub(r".*--(feature-gates|(experimental-)?watch-progress-notify-interval)=.*\n", "",
                          manifest.read_text())
            manifest.write_text(re.sub(r"path: /(livez|readyz)", "path: /health", text))

    def _start_kubelet(self) -> None:
        minor = self._tools.minor
        configuration = {
            "apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",
            "staticPodPath": f"{_KUBERNETES}/manifests",
            "authentication": {"x509": {"clientCAFile": f"{_KUBERNETES}/pki/ca.crt"}},
            # An old kubelet retries a mirror pod only this often, and its first try comes before the API is up.
            "syncFrequency": "5s",
            # It must leave the host's cgroups, swap, firewall and disk space out of its decisions.
            "cgroupsPerQOS": False, "enforceNodeAllocatable": [], "failSwapOn": False, "makeIPTablesUtilChains": False,
            "oomScoreAdj": 0, "imageGCHighThresholdPercent": 100,
            "evictionHard": {"nodefs.available": "0%", "imagefs.available": "0%"},
            **({"featureGates": {"KubeletInUserNamespace": True}} if minor >= 22 else {}),
            **({"failCgroupV1": False} if minor >= 31 else {}),
        }
        self._start_daemon(f"{self._tools.kubernetes}/kubelet",
                           f"--config={self._write('kubelet.json', json.dumps(configuration))}",
                           f"--kubeconfig={_KUBERNETES}/kubelet.conf", f"--node-ip={ADDRESS}", "--resolv-conf=",
                           f"--container-runtime-endpoint={_CRI_SOCKET}",
                           *(["--container-runtime=remote"] if minor < 24 else []))

    def _control_plane_is_ready(self) -> bool:
        pods = json.loads(self._kubectl("get", "pods", "--namespace=kube-system", "-o", "json"))["items"]
        return [container["ready"] for pod in pods
                for container in pod["status"].get("containerStatuses", [])] == 4 * [True]

    def _kubectl(self, *arguments: str) -> str:
        return run("kubectl", f"--kubeconfig={self.kubeconfig}", "--request-timeout=5s", *arguments)

    def _write(self, name: str, text: str) -> Path:
        (self._state / name).write_text(text)
        return self._state / name

    def _start_daemon(self, program: str, *arguments: str | Path) -> None:
        name = Path(program).name
        with open(self._state / f"{name}.log", "wb") as log:
            # In a session of its own, Ctrl+C does not reach it.
            self._daemons[name] = subprocess.Popen([program, *arguments], stdin=subprocess.DEVNULL, stdout=log,
                                                   stderr=log, cwd=self._state, start_new_session=True)

    def _wait_for(self, what: str, condition: Callable[[], bool], seconds: float = 180) -> None:
        deadline, problem = time.monotonic() + seconds, ""
        while time.monotonic() < deadline:
            try:
                if condition():
                    return
            except LabError as error:
                problem = f" {error}"
            for name, daemon in self._daemons.items():
                if daemon.poll() is not None:
                    raise LabError(f"{name} ended:\n{self._end_of_log(name)}")
            time.sleep(1)
        last = list(self._daemons)[-1]
        raise LabError(f"Waited {seconds:g} s for {what}.{problem}\nThe log of {last} ends:\n{self._end_of_log(last)}")

    def _end_of_log(self, name: str) -> str:
        return (self._state / f"{name}.log").read_text(errors="replace")[-3000:]
