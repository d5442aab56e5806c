"""Writes each fuzz target's first inputs into the folder that is named."""

import gzip
import sqlite3
import sys
import zlib
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"

POD = (b'{"metadata":{"name":"a"},"spec":{"nodeName":"n","containers":[{"name":"kube-scheduler","args":'
       b'["--secure-port=1"],"ports":[{"containerPort":2}],"livenessProbe":{"httpGet":{"scheme":"HTTPS","port":3}}}]}}')
KUBECONFIG = b"""current-context: a
contexts: [{name: a, context: &c {cluster: c, user: u}}]
clusters:
- name: c
  cluster: {<<: *c, server: "https://a", insecure-skip-tls-verify: yes, certificate-authority-data: YQ==}
users:
- name: u
  user:
    token: |
      text
    exec: {command: a, args: [b], env: null}
"""


def recorded_pieces() -> list[bytes]:
    """Runs of whole observations: each chunk's start, cut wherever another observation may begin."""
    with sqlite3.connect(f"file:{FIXTURES}/format-1.leaseline?immutable=1", uri=True) as recording:
        chunks = [zlib.decompress(data[4:]) for (data,) in recording.execute("SELECT data FROM chunks")]
    start = b"\x85\x01"
    observations = [start + piece for chunk in chunks for piece in chunk.split(start)[1:] if len(piece) < 1500]
    return [b"".join(observations[first:first + count]) for count in (1, 8, 30)
            for first in range(0, len(observations), count)]


def main() -> None:
    seeds = {
        "exposition": [(FIXTURES / "scheduler-1.34.prom").read_bytes()],
        "api": [b'{"kind":"List","metadata":{"continue":"a"},"items":[' + POD + b"," + POD + b"]}",
                b"1.5Gi\n64e6\n2030-01-01T10:00:00.123456+02:00\n1h30m\n[-]etcd failed\n", gzip.compress(POD)],
        "kubeconfig": [KUBECONFIG, KUBECONFIG.decode().encode("utf-16"), b"a.test:1,.b,192.0.2.0/24",
                       b'{"apiVersion":"v1","status":{"token":"a","expirationTimestamp":"2030-01-01T10:00:00Z"}}'],
        "recording": recorded_pieces(),
    }
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
