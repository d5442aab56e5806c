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
ROW = b'{"type":"%s","object":{"rows":[{"cells":["a","0/1","%s","0","1s","<none>","%s"]}]}}\n'
REASONS = (b"0/5 nodes are available: 2 Insufficient cpu, 3 node(s) had untolerated taint {a: b}. preemption: "
           b"0/5 nodes are available: 5 No preemption victims found for incoming pod.")
UNFIT = (b'{"type":"MODIFIED","object":{"metadata":{"uid":"u","name":"a"},"status":{"conditions":[{"type":'
         b'"PodScheduled","status":"False","reason":"Unschedulable","message":"' + REASONS + b'"}]}}}\n')
LOGS = [b'I0101 10:00:10.000000      42 simple_test_executor.go:162] Step "[step: 01] create" started\r\n'
        b'\x1b[1mI0101 10:00:40.000000      42 simple_test_executor.go:183] Step "[step: 01] create" ended\n',
        b'time="2030-01-01 10:00:10" level=info msg="Triggering job: create" file="job.go:1"\n'
        b'time="2030-01-01 10:00:40" level=info msg="Job create took 30s" file="job.go:2"\n',
        b'[{"timestamp":"2030-01-01T10:00:10Z","endTimestamp":"2030-01-01T10:00:40Z","jobConfig":{"name":"a"}}]']


def recorded_pieces(path: Path) -> list[bytes]:
    """Runs of whole observations: each chunk's start, cut wherever another observation may begin."""
    with sqlite3.connect(f"file:{path}?immutable=1", uri=True) as recording:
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
        "recording": [*recorded_pieces(FIXTURES / "format-1.leaseline"),
                      *recorded_pieces(FIXTURES / "drills/incidents/lost-host.leaseline")[::5]],
        "phaselog": LOGS,
        "pods": [REASONS, UNFIT, ROW % (b"ADDED", b"Pending", b"<none>") * 2 + UNFIT
                 + ROW % (b"MODIFIED", b"Pending", b"n") + ROW % (b"DELETED", b"Terminating", b"n")],
    }
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(content)


if __name__ == "__main__":
    main()
