"""Stands in for metrics-server, behind the real aggregator."""

import random
import time
import zlib
from collections.abc import Iterable
from urllib.parse import quote

from aiohttp import web

from ..api import Api, Json
from ..objects import timestamp
from ..process import Process

PATH = "/apis/metrics.k8s.io/v1beta1"
MODES = ("ok", "fail", "empty", "omit", "zero-cpu")
_MIB = 1 << 20


class MetricsServer:
    """A control-plane node reports what the lab's processes on that host really use. A worker's usage is made up."""

    def __init__(self, api: Api, processes: Iterable[Process]) -> None:
        self._api = api
        self.nodes: list[str] = []
        self.mode = "ok"
        self.affected: list[str] = []
        self._processes = processes
        self._sampled_at = time.monotonic()
        self._cpu_seconds: dict[str, float] = {}
        self._hosts: dict[str, tuple[float, int]] = {}

    def application(self) -> web.Application:
        app = web.Application()
        app.router.add_get(PATH, self._discovery)
        app.router.add_get(f"{PATH}/nodes", self._nodes)
        app.router.add_get(PATH + "/namespaces/{namespace}/pods", self._pods)
        return app

    async def _discovery(self, _: web.Request) -> web.Response:
        resources = [{"name": name, "singularName": "", "namespaced": name == "pods", "kind": kind,
                      "verbs": ["get", "list"]} for name, kind in (("nodes", "NodeMetrics"), ("pods", "PodMetrics"))]
        return self._answer({"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "metrics.k8s.io/v1beta1",
                             "resources": resources})

    async def _nodes(self, _: web.Request) -> web.Response:
        self._sample()
        hidden = self._hidden()
        return self._answer({"kind": "NodeMetricsList", "apiVersion": "metrics.k8s.io/v1beta1", "metadata": {},
                             "items": [self._node(name) for name in self.nodes if name not in hidden]})

    async def _pods(self, request: web.Request) -> web.Response:
        """Every bound pod that the selector finds, unless its node is left out."""
        selector = quote(request.query.get("labelSelector", ""))
        namespace = request.match_info["namespace"]
        pods = await self._api.get(f"/api/v1/namespaces/{namespace}/pods?labelSelector={selector}")
        items = [{"metadata": {key: pod["metadata"][key] for key in ("name", "namespace")},
                  "timestamp": timestamp(), "window": "15s",
                  "containers": [{"name": container["name"], "usage": {"cpu": "1m", "memory": "8Mi"}}
                                 for container in pod["spec"]["containers"]]}
                 for pod in pods["items"] if pod["spec"].get("nodeName") in set(self.nodes) - self._hidden()]
        return self._answer({"kind": "PodMetricsList", "apiVersion": "metrics.k8s.io/v1beta1", "metadata": {},
                             "items": items})

    def _hidden(self) -> set[str]:
        return set(self.nodes if self.mode == "empty" else self.affected if self.mode == "omit" else [])

    def _answer(self, body: Json) -> web.Response:
        if self.mode == "fail":
            return web.Response(status=503, text="service unavailable\n")
        return web.json_response(body)

    def _node(self, name: str) -> Json:
        spread = zlib.crc32(name.encode()) % 1000
        cores, memory = self._hosts.get(name, (0.5 + spread / 250 + random.random() / 5, (2048 + 4 * spread) * _MIB))
        cpu = "0" if self.mode == "zero-cpu" and name in self.affected else f"{round(cores * 1e9)}n"
        return {"metadata": {"name": name}, "timestamp": timestamp(), "window": "15s",
                "usage": {"cpu": cpu, "memory": f"{memory // 1024}Ki"}}

    def _sample(self) -> None:
        elapsed = time.monotonic() - self._sampled_at
        if elapsed < 0.5 and self._hosts:
            return
        self._sampled_at += elapsed
        self._hosts = {}
        for process in self._processes:
            seconds, resident = process.usage()
            used = max(0.0, seconds - self._cpu_seconds.get(process.name, 0.0))
            self._cpu_seconds[process.name] = seconds
            # A node is never quite idle, even with all its processes dead.
            cores, memory = self._hosts.get(process.host, (0.02, 200 * _MIB))
            self._hosts[process.host] = (cores + used / elapsed, memory + resident)
