"""Fetches the programs, and makes container images of them, so that no image registry is needed."""

import hashlib
import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import binaries
from ..errors import LabError, Unavailable

REPOSITORY = "local.test"
PAUSE_IMAGE = f"{REPOSITORY}/pause:3.10.1"
_LOADER = "/lib64/ld-linux-x86-64.so.2"
_PAUSE_SOURCE = """
#include <signal.h>
#include <unistd.h>
static void end(int number) { _exit(0); }
int main(void) { signal(SIGTERM, end); for (;;) pause(); }
"""


@dataclass(frozen=True)
class Tools:
    version: str
    etcd_version: str
    kubernetes: str  # the folder with kubeadm and the kubelet
    kubectl: str
    debian: str  # where containerd, crun and the network plugins are unpacked
    images: str  # the folder with the images' archives

    @property
    def minor(self) -> int:
        return int(self.version.split(".")[1])

    def save(self, state: Path) -> None:
        (state / "tools.json").write_text(json.dumps(asdict(self)))

    @staticmethod
    def load(state: Path) -> "Tools":
        return Tools(**json.loads((state / "tools.json").read_text()))


def run(*command: str | Path, given: str | None = None) -> str:
    """Returns its output. `given` is its input."""
    result = subprocess.run(command, check=False, capture_output=True, text=True, input=given or "")
    if result.returncode != 0:
        raise LabError(f"`{' '.join(map(str, command))}` failed:\n{result.stderr.strip()[-1500:]}")
    return result.stdout


def prepare(version: str | None, folder: str | None) -> Tools:
    found = binaries.locate(version, folder)
    kubernetes = Path(found.paths["kube-apiserver"]).absolute().parent
    if not all((kubernetes / name).exists() for name in ("kubeadm", "kubelet")):
        raise Unavailable(f"{kubernetes} has kube-apiserver, but not kubeadm and kubelet. Put them beside it.")
    debian = binaries.unpack(["containerd", "crun", "containernetworking-plugins"], "usr/bin/containerd")
    with binaries.locked_cache() as cache:
        images = cache / f"images-{found.version}-etcd-{found.etcd_version}"
        if not images.exists():
            print(f"kubeadm: making container images in {images}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                shutil.move(_make_images(found, Path(scratch)), images)
    return Tools(found.version, found.etcd_version, str(kubernetes), str(Path(found.paths["kubectl"]).absolute()),
                 str(debian), str(images))


def _make_images(found: binaries.Binaries, scratch: Path) -> Path:
    images = scratch / "images"
    images.mkdir()
    run("gcc", "-static", "-Os", "-xc", "-", "-o", scratch / "pause", given=_PAUSE_SOURCE)
    _write_image(images, PAUSE_IMAGE, scratch / "pause")
    _write_image(images, f"{REPOSITORY}/etcd:{found.etcd_version}-0", Path(found.paths["etcd"]))
    for name in ("kube-apiserver", "kube-controller-manager", "kube-scheduler"):
        _write_image(images, f"{REPOSITORY}/{name}:v{found.version}", Path(found.paths[name]))
    return images


def _write_image(folder: Path, tag: str, program: Path) -> None:
    """In the form of `docker save`. The program must need no shared library, but it may need the loader."""
    path = f"/usr/local/bin/{program.name}"
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w", dereference=True) as files:
        files.add(program, path)
        files.add(_LOADER)
    digest = hashlib.sha256(layer.getvalue()).hexdigest()
    configuration = {"architecture": "amd64", "os": "linux",
                     "config": {"Env": ["PATH=/usr/local/bin"], "Entrypoint": [path]},
                     "rootfs": {"type": "layers", "diff_ids": [f"sha256:{digest}"]}}
    manifest = [{"Config": "config.json", "RepoTags": [tag], "Layers": ["layer.tar"]}]
    members = {"layer.tar": layer.getvalue(), "config.json": json.dumps(configuration).encode(),
               "manifest.json": json.dumps(manifest).encode()}
    with tarfile.open(folder / f"{program.name}.tar", "w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
