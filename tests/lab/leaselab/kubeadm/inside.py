"""The first process of the cluster's namespaces: starts the node, runs the command, and takes all with it."""

import os
import signal
import sys
from pathlib import Path

from ..errors import LabError, exit_status
from . import isolation
from .node import Node
from .tools import PAUSE_IMAGE, Tools


def _run_command(command: list[str]) -> int:
    # Python ignores SIGPIPE, and this process leaves Ctrl+C to the command. Neither is for the command to inherit.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        pid = os.posix_spawnp(command[0], command, os.environ, setsigdef=(signal.SIGINT, signal.SIGPIPE))
    except OSError as error:
        raise LabError(f"Could not run {command[0]}: {error.strerror}.") from error
    # Every orphan of the namespace becomes this process's child.
    while True:
        ended, status = os.wait()
        if ended == pid:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


def main() -> int:
    if os.getpid() != 1:
        sys.exit("This would change the host's mounts and network. Start it through tests/lab/kubeadm.")
    # The kernel gives a namespace's first process only the signals that it handles.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    state = Path(sys.argv[1])
    tools = Tools.load(state)
    node = Node(tools, state)
    for name in [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "all_proxy")]:
        del os.environ[name]
    os.environ.update(PATH=f"{node.bin}{os.pathsep}{os.environ['PATH']}", KUBECONFIG=str(node.kubeconfig),
                      LEASELINE_KUBEADM=tools.version, LEASELINE_PAUSE_IMAGE=PAUSE_IMAGE)
    isolation.set_up(state)
    node.start()
    return _run_command(sys.argv[2:])


if __name__ == "__main__":
    sys.exit(exit_status("kubeadm", main))
