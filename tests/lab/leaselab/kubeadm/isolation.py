"""Turns new, empty namespaces into a host that a kubelet can run on, and from which it can't change the real one."""

import socket
from pathlib import Path

from .tools import run

HOST = "cp-1"
ADDRESS = "10.200.0.1"
# The kubelet sets these if they differ, and they belong to the whole machine. So it gets files of its own.
_TUNABLES = {"vm/overcommit_memory": 1, "vm/panic_on_oom": 0, "kernel/panic": 10, "kernel/panic_on_oops": 1,
             "kernel/keys/root_maxkeys": 1_000_000, "kernel/keys/root_maxbytes": 25_000_000}


def set_up(state: Path) -> None:
    _protect_files(state)
    _protect_kernel(state)
    run("mount", "--make-rshared", "/")
    socket.sethostname(HOST)
    # Both ends of the link are in this namespace, so the default route that kubeadm looks for leads nowhere.
    run("ip", "link", "add", "eth0", "type", "veth", "peer", "name", "eth1")
    run("ip", "address", "add", f"{ADDRESS}/24", "dev", "eth0")
    for link in ("lo", "eth0", "eth1"):
        run("ip", "link", "set", link, "up")
    run("ip", "route", "add", "default", "via", "10.200.0.254")


def _protect_files(state: Path) -> None:
    """What is written to the system's folders lands in `state`."""
    for top in ("etc", "var", "usr", "opt"):
        upper, work = state / "overlays" / top, state / "overlays" / f"{top}-work"
        upper.mkdir(parents=True)
        work.mkdir()
        run("mount", "-t", "overlay", "overlay", "-o", f"lowerdir=/{top},upperdir={upper},workdir={work}", f"/{top}")
    # These start empty even on a machine that is a node itself. The kubelet also can't measure a folder on an overlay.
    for folder in map(Path, ("/var/lib/kubelet", "/var/lib/etcd", "/etc/kubernetes")):
        own = state / folder.name
        own.mkdir()
        folder.mkdir(parents=True, exist_ok=True)
        run("mount", "--bind", own, folder)
    run("mount", "-t", "tmpfs", "tmpfs", "/run")


def _protect_kernel(state: Path) -> None:
    for part in ("/proc/sys/vm", "/proc/sys/kernel"):
        run("mount", "--bind", "-o", "ro", part, part)
    for name, value in _TUNABLES.items():
        own = state / name.replace("/", ".")
        own.write_text(f"{value}\n")
        if Path("/proc/sys", name).exists():
            run("mount", "--bind", own, f"/proc/sys/{name}")
    # crun refuses a host that has both versions of cgroups.
    if Path("/sys/fs/cgroup/unified").is_mount():
        run("umount", "/sys/fs/cgroup/unified")
    for mount in Path("/proc/mounts").read_text(encoding="utf-8").splitlines():
        _, place, kind, *_ = mount.split()
        if kind.startswith("cgroup"):
            run("mount", "-o", "remount,bind,ro", place)
