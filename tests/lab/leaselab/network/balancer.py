"""A real haproxy in TCP mode in front of the API servers."""

import asyncio
import csv

from .. import binaries
from ..plan import API_PORT, API_SERVER, INNER_API_PORT, Plan
from ..process import Process

NAME = "haproxy"
_SOCKET = "haproxy.sock"


def process(plan: Plan) -> Process:
    """`front` is what the kubeconfigs name. Like most balancers, it leaves connections to an unready server open.

    `inner` serves the lab itself, the schedulers and the controller-managers. It closes connections to a server that
    no longer answers, so that freezing one API server does not also freeze whoever happened to be connected to it."""
    servers = "\n    ".join(f"server {replica.name} {replica.address}:{replica.port}"
                            for replica in plan.replicas(API_SERVER))
    (plan.folder / "haproxy.cfg").write_text(f"""
global
    nbthread 1
    maxconn 400
    stats socket unix@{_SOCKET}
defaults
    mode tcp
    balance roundrobin
    retries 3
    option redispatch 1
    timeout connect 2s
    timeout check 3s
    timeout client 4h
    timeout server 4h
    default-server check check-ssl verify none inter 2s fastinter 2s downinter 500ms fall 2 rise 1
listen front
    bind {plan.api_address}:{API_PORT}
    option httpchk GET /readyz
    {servers}
listen inner
    bind {plan.api_address}:{INNER_API_PORT}
    option httpchk GET /readyz?exclude=etcd&exclude=etcd-readiness
    default-server on-marked-down shutdown-sessions
    {servers}
""")
    return Process(NAME, [*binaries.haproxy(), "-db", "-f", "haproxy.cfg"], plan.folder, NAME)


async def uses(plan: Plan, server: str) -> bool:
    """Whether haproxy has checked this API server, and sends it new connections from both ports."""
    try:
        reader, writer = await asyncio.open_unix_connection(plan.folder / _SOCKET)
        try:
            writer.write(b"show stat\n")
            table = await asyncio.wait_for(reader.read(), 2)
        finally:
            writer.close()
    except (OSError, asyncio.TimeoutError):
        return False
    rows = [row for row in csv.DictReader(table.decode().splitlines()) if row["svname"] == server]
    return bool(rows) and all(row["status"] == "UP" and row["check_status"].endswith("L7OK") for row in rows)
