"""The command line of `tests/lab/kubeadm`. This part runs on the host; `inside` runs in the cluster's namespaces."""

import argparse
import contextlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from ..binaries import DEFAULT_VERSION
from ..errors import LabError, Unavailable, exit_status
from . import tools

_OWN_NAMESPACES = ["unshare", "--net", "--mount", "--pid", "--uts", "--ipc", "--fork", "--kill-child", "--mount-proc"]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kubeadm", description="Runs a command beside a real one-node kubeadm cluster, and ends the cluster "
        "with it. It needs root. The command has KUBECONFIG set, and kubectl and lab-component on its PATH.")
    parser.add_argument("--version",
                        help=f"the Kubernetes release (default: what is installed, else {DEFAULT_VERSION})")
    parser.add_argument("--bin", default=os.environ.get("LEASELINE_LAB_BIN"), help="a folder with the programs")
    parser.add_argument("--minutes", type=float, default=60, help="end the command after this long (default: 60)")
    parser.add_argument("command", metavar="COMMAND")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...")
    return parser


def _check_machine() -> None:
    if os.geteuid() != 0:
        raise Unavailable("A real kubelet and containerd need root. Run this with sudo, or use `tests/lab/lab up "
                          "--whole-plane`, which needs none.")
    if platform.machine() != "x86_64":
        raise Unavailable(f"Its container images are made for x86_64, and this machine is {platform.machine()}.")
    if missing := [name for name in ("unshare", "setpriv", "mount", "ip", "gcc") if not shutil.which(name)]:
        raise Unavailable(f"It needs {', '.join(missing)}. On Debian or Ubuntu, install util-linux, iproute2 and gcc.")
    probe = subprocess.run([*_OWN_NAMESPACES, "true"], check=False, capture_output=True, text=True)
    if probe.returncode != 0:
        raise Unavailable(f"It can't make namespaces here. A container must be privileged. {probe.stderr.strip()}")


def _run(options: argparse.Namespace) -> int:
    _check_machine()
    found = tools.prepare(options.version, options.bin)
    # Not TMPDIR, which may be in one of the folders that the cluster overlays.
    with tempfile.TemporaryDirectory(prefix="leaseline-kubeadm-", dir="/tmp") as state:
        found.save(Path(state))
        inside = [sys.executable, "-B", "-m", f"{__package__}.inside", state, options.command, *options.arguments]
        with subprocess.Popen(["setpriv", "--pdeathsig", "KILL", *_OWN_NAMESPACES, *inside]) as unshare:
            endings: list[int] = []

            def end(number: int, _: object) -> None:
                """When a PID namespace's first process dies, the kernel kills the rest before `unshare` returns."""
                endings.append(number)
                with contextlib.suppress(OSError):
                    for first in Path(f"/proc/{unshare.pid}/task/{unshare.pid}/children").read_bytes().split():
                        os.kill(int(first), signal.SIGTERM)

            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGALRM):
                signal.signal(number, end)
            # Ctrl+C reaches the command by itself, and the command decides whether to end.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.setitimer(signal.ITIMER_REAL, 60 * options.minutes)
            status = unshare.wait()
    if signal.SIGALRM in endings:
        raise LabError(f"Ended after {options.minutes:g} minutes. Give --minutes to allow more.")
    return status


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if not 0 < options.minutes <= 7 * 24 * 60:
        parser.error("--minutes must be above 0, and a week at most")
    return exit_status("kubeadm", lambda: _run(options))


if __name__ == "__main__":
    sys.exit(main())
