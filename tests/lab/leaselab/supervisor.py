"""The process behind `up`: owns the lab's folder, takes commands, and removes everything when it ends."""

import asyncio
import contextlib
import fcntl
import json
import os
import shutil
import signal
import socket
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from . import binaries, commands, process
from .cluster import Cluster
from .errors import LabError, Unavailable
from .plan import API_SERVER, CONTROLLER_MANAGER, ETCD, LAYOUTS, SCHEDULER, Plan

_MARKER = "lab.lock"
_SOCKET = "control"


@contextlib.contextmanager
def _own_folder(folder: Path) -> Iterator[None]:
    """Takes a new or empty folder, or one that a killed lab left, and never anything else."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_uid != os.getuid() or (any(folder.iterdir()) and not (folder / _MARKER).exists()):
        raise LabError(f"{folder} is not a lab of yours. Give --dir a new or empty folder.")
    folder.chmod(0o700)
    with open(folder / _MARKER, "wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LabError(f"A lab is running in {folder}. End it with `down`, or choose another --dir.") from None
        shutil.rmtree(folder / "etcd", ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(folder)


def _plan(options: Namespace) -> Plan:
    given = {ETCD: options.etcd_members, API_SERVER: options.api_servers,
             CONTROLLER_MANAGER: options.controller_managers}
    counts = {component: count or (3 if options.whole_plane else 1) for component, count in given.items()}
    plan = Plan(
        folder=options.dir, binaries=binaries.locate(options.version, options.bin), layout=LAYOUTS[options.layout],
        whole_plane=options.whole_plane or any(given.values()), counts={**counts, SCHEDULER: options.schedulers},
        etcd_quota=options.etcd_quota, controller_qps=options.controller_qps,
        scheduler_port=options.scheduler_port, scheduler_qps=options.scheduler_qps,
        election=None if options.no_election else options.election, cold_standbys=options.cold_standbys,
        own_identity=options.own_identity, metrics_server=not options.no_metrics_server,
    )
    if plan.cold_standbys and plan.binaries.minor < 28:
        raise LabError("--cold-standbys needs Kubernetes 1.28 or later.")
    return plan


async def up(options: Namespace) -> None:
    process.check_host_names()
    plan = _plan(options)

    stopping = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, stopping.set)
    loop.call_later(60 * options.minutes, stopping.set)
    if options.until_eof:
        loop.add_reader(0, lambda: None if os.read(0, 4096) else stopping.set())

    async with contextlib.AsyncExitStack() as cleanup:
        cleanup.enter_context(_own_folder(plan.folder))
        work = asyncio.create_task(_run(Cluster(plan, cleanup), options, stopping))
        work.add_done_callback(lambda _: stopping.set())
        await stopping.wait()
        loop.remove_reader(0)
        work.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await work


async def _run(cluster: Cluster, options: Namespace, stopping: asyncio.Event) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(asyncio.CancelledError):
            request = Namespace(**json.loads(await reader.readline()))
            if request.command == "down":
                stopping.set()
                # The connection closes as this process ends, which tells the caller that all is gone.
                await asyncio.Future()
            try:
                reply = {"output": await commands.HANDLERS[request.command](cluster, request)}
            except LabError as error:
                reply = {"unavailable" if isinstance(error, Unavailable) else "error": str(error)}
            writer.write(json.dumps(reply).encode())

    plan = cluster.plan
    await cluster.start(options.nodes)
    await asyncio.start_unix_server(answer, plan.folder / _SOCKET)
    print(f"lab: Kubernetes {plan.binaries.version} is up at {plan.server} for {options.minutes:g} minutes. "
          "Ctrl+C ends it. Its kubeconfig:", file=sys.stderr)
    print(plan.folder / "kubeconfig", flush=True)
    await asyncio.Future()


def send(options: Namespace) -> str:
    """Passes a command to the running lab and returns its output."""
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(str(options.dir / _SOCKET))
        except OSError:
            raise LabError(f"No lab is running in {options.dir}. Start one with `up`.") from None
        connection.sendall(json.dumps(vars(options), default=str).encode() + b"\n")
        text = connection.makefile("rb").read()
    if options.command == "down":
        return "the lab is down"
    reply: dict[str, str] = json.loads(text) if text else {"error": "The lab ended before the command did."}
    if "unavailable" in reply:
        raise Unavailable(reply["unavailable"])
    if "error" in reply:
        raise LabError(reply["error"])
    return reply["output"]
