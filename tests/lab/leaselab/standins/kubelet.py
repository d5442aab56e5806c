"""Stands in for a kubelet's port-forward, speaking `v4.channel.k8s.io` as a container runtime does."""

import asyncio
import contextlib
import os
from collections.abc import Callable

from aiohttp import WSMsgType, web

_DATA, _ERROR = b"\x00", b"\x01"


def application(address_of: Callable[[str], str], is_lost: Callable[[], bool]) -> web.Application:
    """`address_of` takes a pod's name, and gives the address that plays that pod's loopback. While the host
    is lost, no request gets an answer."""

    async def port_forward(request: web.Request) -> web.WebSocketResponse:
        while is_lost():
            await asyncio.sleep(0.2)
        port = int(request.query["port"])
        socket = web.WebSocketResponse(protocols=["v4.channel.k8s.io"], compress=False)
        await socket.prepare(request)
        # A client may leave at any moment.
        with contextlib.suppress(ConnectionError):
            for channel in (_DATA, _ERROR):
                await socket.send_bytes(channel + port.to_bytes(2, "little"))
            try:
                reader, writer = await asyncio.open_connection(address_of(request.match_info["pod"]), port)
            except OSError as error:
                reason = os.strerror(error.errno or 0).lower()
                message = (f"error forwarding port {port} to pod {request.match_info['pod']}: "
                           f"dial tcp4 127.0.0.1:{port}: connect: {reason}")
                await socket.send_bytes(_ERROR + message.encode())
            else:
                await _relay(socket, reader, writer)
            await socket.close()
        return socket

    app = web.Application()
    app.router.add_get("/portForward/{namespace}/{pod}", port_forward)
    return app


async def _relay(socket: web.WebSocketResponse, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    async def to_client() -> None:
        while data := await reader.read(32768):
            await socket.send_bytes(_DATA + data)

    async def to_pod() -> None:
        async for message in socket:
            if message.type == WSMsgType.BINARY and message.data[:1] == _DATA:
                writer.write(message.data[1:])

    directions = [asyncio.create_task(to_client()), asyncio.create_task(to_pod())]
    try:
        await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
    finally:
        writer.close()
        for direction in directions:
            direction.cancel()
        await asyncio.gather(*directions, return_exceptions=True)
