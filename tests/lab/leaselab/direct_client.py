"""Asks one replica directly, with no balancer or port-forward between."""

import asyncio
import ssl

import aiohttp

from .errors import LabError
from .pki import Authority
from .plan import Replica


class DirectClient:
    def __init__(self, authority: Authority) -> None:
        # The schedulers and the controller-managers sign their own certificates, as on kubeadm.
        self._tls = authority.client_context("admin")
        self._tls.check_hostname, self._tls.verify_mode = False, ssl.CERT_NONE

    async def get(self, replica: Replica, path: str) -> str:
        try:
            async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10)) as session:
                async with session.get(replica.url + path, ssl=self._tls, raise_for_status=True) as reply:
                    return await reply.text()
        except (aiohttp.ClientError, asyncio.TimeoutError) as error:
            raise LabError(f"{replica.name} did not serve {path}: {str(error) or 'no answer in 10 s'}") from error

    async def serves(self, replica: Replica, path: str, containing: str = "") -> bool:
        try:
            return containing in await self.get(replica, path)
        except LabError:
            return False
