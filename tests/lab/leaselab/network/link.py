"""A TCP relay that behaves like a real network link: it can delay, narrow, pause and cut the traffic."""

import asyncio
import contextlib
import socket
import struct
import time
from collections import deque

_CHUNK_BYTES = 16 * 1024
_BUFFER_BYTES = 64 * 1024
_ETHERNET_SEGMENT_BYTES = 1448
# A link with a delay and no rate limit holds as many bytes in flight as one of 200 Mbit/s would.
_FASTEST_BYTES_PER_SECOND = 25e6
# A sleep always ends a little late. The next chunk may make up for this much, so that the rate is the one asked for.
_TIMER_SLACK_SECONDS = 0.02


def _small_socket() -> socket.socket:
    """Loopback's large segments and buffers would hide megabytes from the sender, so that it felt no back-pressure."""
    small = socket.socket()
    small.setblocking(False)
    small.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
    small.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
    small.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, _ETHERNET_SEGMENT_BYTES)
    small.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return small


class _Wire:
    """One direction of the link. All connections take turns on it."""

    def __init__(self) -> None:
        self._free_at = 0.0

    async def carry(self, size: int, bytes_per_second: float) -> None:
        if bytes_per_second:
            self._free_at = max(self._free_at, time.monotonic() - _TIMER_SLACK_SECONDS) + size / bytes_per_second
            await asyncio.sleep(self._free_at - time.monotonic())


class Link:
    def __init__(self, address: str, port: int, server_port: int) -> None:
        """Relays `port` to `server_port` of the same address, once resumed. Port 0 takes a free one."""
        self.port = port
        self.round_trip_seconds = 0.0
        self.bytes_per_second = 0.0  # in each direction; 0 is no limit
        self._address = address
        self._server_port = server_port
        self._flowing = asyncio.Event()
        self._up, self._down = _Wire(), _Wire()
        self._listener: socket.socket | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def resume(self) -> None:
        """Opens the link: at first, after a pause or after a cut."""
        if self._listener is None:
            self._listener = _small_socket()
            self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self._listener.bind((self._address, self.port))
            self._listener.listen(128)
            self.port = self._listener.getsockname()[1]
            self._keep(asyncio.create_task(self._accept(self._listener)))
        self._flowing.set()

    def pause(self) -> None:
        """Holds all bytes, and loses none."""
        self._flowing.clear()

    async def cut(self) -> None:
        """Resets every connection, and refuses new ones."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._listener is not None:
            self._listener.close()
            self._listener = None

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _accept(self, listener: socket.socket) -> None:
        while True:
            client, _ = await asyncio.get_running_loop().sock_accept(listener)
            self._keep(asyncio.create_task(self._relay(client)))

    async def _relay(self, client: socket.socket) -> None:
        with client, _small_socket() as server:
            tasks: list[asyncio.Task[None]] = []
            ended_in_order = False
            try:
                await asyncio.sleep(self.round_trip_seconds)  # TCP's own handshake
                await self._flowing.wait()
                await asyncio.get_running_loop().sock_connect(server, (self._address, self._server_port))
                for stream in (_Stream(self, self._up, self._flowing, client, server),
                               _Stream(self, self._down, self._flowing, server, client)):
                    tasks += [asyncio.create_task(stream.receive()), asyncio.create_task(stream.deliver())]
                await asyncio.gather(*tasks)
                ended_in_order = True
            except OSError:
                pass  # One end has gone. The reset below tells the other.
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
                if not ended_in_order:
                    for end in (client, server):
                        end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


class _Stream:
    """One direction of one connection. It holds only what would be under way on a real link, and a small buffer."""

    def __init__(self, link: Link, wire: _Wire, flowing: asyncio.Event,
                 source: socket.socket, destination: socket.socket) -> None:
        self._link, self._wire, self._flowing = link, wire, flowing
        self._source, self._destination = source, destination
        self._under_way: deque[tuple[float, bytes]] = deque()  # when each chunk arrives; an empty one is the end
        self._bytes_under_way = 0
        self._changed = asyncio.Event()

    async def receive(self) -> None:
        while True:
            while self._bytes_under_way >= self._window():
                await self._next_change()
            data = b""
            # What was sent before a reset is still delivered.
            with contextlib.suppress(ConnectionError):
                data = await asyncio.get_running_loop().sock_recv(self._source, _CHUNK_BYTES)
            await self._flowing.wait()
            await self._wire.carry(len(data), self._link.bytes_per_second)
            self._under_way.append((time.monotonic() + self._link.round_trip_seconds / 2, data))
            self._bytes_under_way += len(data)
            self._changed.set()
            if not data:
                return

    async def deliver(self) -> None:
        while True:
            while not self._under_way:
                await self._next_change()
            arrives_at, data = self._under_way.popleft()
            await asyncio.sleep(arrives_at - time.monotonic())
            await self._flowing.wait()
            if not data:
                self._destination.shutdown(socket.SHUT_WR)
                return
            await asyncio.get_running_loop().sock_sendall(self._destination, data)
            self._bytes_under_way -= len(data)
            self._changed.set()

    def _window(self) -> float:
        rate = self._link.bytes_per_second or _FASTEST_BYTES_PER_SECOND
        return _BUFFER_BYTES + rate * self._link.round_trip_seconds / 2

    async def _next_change(self) -> None:
        self._changed.clear()
        await self._changed.wait()
