"""A real admission webhook that allows every pod, after a delay."""

import asyncio
import base64
import functools
import secrets

from aiohttp import web

from .. import objects
from ..api import Api, Json
from ..direct_client import DirectClient
from ..plan import API_SERVER, WEBHOOK_PORT, Plan, Replica
from ..waiting import wait_for

NAME = "slow.lab.test"
_CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"


class Webhook:
    def __init__(self, plan: Plan, api: Api, direct: DirectClient) -> None:
        self._plan, self._api, self._direct = plan, api, direct
        self._seconds = 0.0
        self._probes: dict[str, bool] = {}  # by the name of a trial pod: whether the webhook was asked about it

    def application(self) -> web.Application:
        app = web.Application()
        app.router.add_post("/", self._review)
        return app

    async def set_delay(self, milliseconds: float) -> None:
        """0 removes the webhook. Returns once every running API server has taken the change up."""
        self._seconds = milliseconds / 1000
        wanted, registered = milliseconds > 0, await self._api.answers(f"{_CONFIGURATIONS}/{NAME}")
        if wanted == registered:
            return
        if wanted:
            await self._api.create(_CONFIGURATIONS, self._configuration())
        else:
            await self._api.delete(f"{_CONFIGURATIONS}/{NAME}")
        for replica in await self._direct.ready(self._plan.replicas(API_SERVER)):
            await wait_for(f"{replica.name} to notice the webhook", functools.partial(self._is_called, replica, wanted))

    def _configuration(self) -> Json:
        authority = base64.b64encode((self._plan.folder / "ca.crt").read_bytes()).decode()
        return {"metadata": {"name": NAME}, "webhooks": [{
            "name": NAME, "admissionReviewVersions": ["v1"], "sideEffects": "None", "timeoutSeconds": 30,
            "clientConfig": {"url": f"https://{self._plan.api_address}:{WEBHOOK_PORT}/", "caBundle": authority},
            "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"], "operations": ["CREATE"]}]}]}

    async def _is_called(self, server: Replica, expected: bool) -> bool:
        """Tries it with a pod that is not stored."""
        name = f"probe-{secrets.token_hex(4)}"
        self._probes[name] = False
        await self._direct.post(server, "/api/v1/namespaces/default/pods?dryRun=All",
                                objects.load_pod(name, fits=True, gated=False, scheduler="default-scheduler"))
        return self._probes.pop(name) == expected

    async def _review(self, request: web.Request) -> web.Response:
        review = (await request.json())["request"]
        if review.get("name") in self._probes:
            self._probes[review["name"]] = True
        else:
            await asyncio.sleep(self._seconds)
        return web.json_response({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                                  "response": {"uid": review["uid"], "allowed": True}})
