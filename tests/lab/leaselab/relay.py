"""A way to the API server that can go silent, to cut one scheduler's informers off."""

import asyncio
import contextlib

from .plan import API_PORT


class Relay:
    def __init__(self, api_address: str) -> None:
        self.silent = False
        self._api_address = api_address

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            answers, requests = await asyncio.open_connection(self._api_address, API_PORT)
            with contextlib.closing(requests):
                await asyncio.gather(self._pass_on(reader, requests), self._pass_on(answers, writer))

    async def _pass_on(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer):
            while data := await reader.read(65536):
                if not self.silent:
                    writer.write(data)
