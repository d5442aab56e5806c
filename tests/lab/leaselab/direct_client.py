"""Asks one replica directly, with no balancer or port-forward between."""

import asyncio
import ssl

import aiohttp

from .api import Json
from .errors import LabError
from .pki import Authority
from .plan import Replica


class DirectClient:
    def __init__(self, authority: Authority) -> None:
        # The schedulers and the controller-managers sign their own certificates, as on kubeadm.
        self.tls = authority.client_context("admin")
        self.tls.check_hostname, self.tls.verify_mode = False, ssl.CERT_NONE

    async def get(self, replica: Replica, path: str) -> str:
        return await self._call("GET", replica, path, None)

    async def post(self, replica: Replica, path: str, body: Json) -> None:
        await self._call("POST", replica, path, body)

    async def ready(self, api_servers: list[Replica]) -> list[Replica]:
        """Those that are ready now, of which there must be one."""
        ready = [server for server in api_servers if await self.serves(server, "/readyz")]
        if not ready:
            raise LabError("No API server is ready. Start them anew with `restart api-server`.")
        return ready

    async def serves(self, replica: Replica, path: str, containing: str = "") -> bool:
        try:
            return containing in await self.get(replica, path)
        except LabError:
            return False

    async def _call(self, method: str, replica: Replica, path: str, body: Json | None) -> str:
        try:
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10), raise_for_status=True) as session:
                async with session.request(method, replica.url + path, json=body, ssl=self.tls) as reply:
                    return await reply.text()
        except (aiohttp.ClientError, asyncio.TimeoutError) as error:
            raise LabError(f"{replica.name} did not serve {path}: {str(error) or 'no answer in 10 s'}") from error
