"""Finds or installs etcd and the Kubernetes programs."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .errors import Unavailable

PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl")
DEFAULT_VERSION = "1.34.3"
_HIDDEN = "LEASELINE_TEST_REAL_"


@dataclass(frozen=True)
class Binaries:
    paths: dict[str, str]
    version: str

    @property
    def minor(self) -> int:
        return int(self.version.split(".")[1])

    def is_version(self, wanted: str) -> bool:
        return f"{self.version}.".startswith(f"{wanted}.")


def _look_in(search_path: str) -> Binaries | None:
    paths = {name: path for name in PROGRAMS if (path := shutil.which(name, path=search_path))}
    if len(paths) < len(PROGRAMS):
        return None
    banner = subprocess.run([paths["kube-apiserver"], "--version"], capture_output=True, text=True).stdout
    found = re.search(r"v(\d+\.\d+\.\d+)", banner)
    return Binaries(paths, found[1]) if found else None


def _installed(name: str, packages: list[str], programs: tuple[str, ...]) -> Path:
    """The `bin` of the lab's own copy of these conda-forge packages, which is fetched if it must be."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "leaseline" / "lab"
    cache.mkdir(parents=True, exist_ok=True)
    prefix = cache / name
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if all((prefix / "bin" / program).exists() for program in programs):
            return prefix / "bin"
        installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if installer is None:
            raise Unavailable(f"The lab needs {' '.join(packages)}. Put {', '.join(programs)} on PATH, or install "
                              "micromamba, mamba or conda and the lab will fetch them.")
        print(f"lab: installing {' '.join(packages)} into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        command = [installer, "create", "-y", "-q", "-p", str(prefix), "--override-channels", "-c", "conda-forge"]
        # The suites hide the developer's home and proxies, and the installer needs them.
        hidden = {key.removeprefix(_HIDDEN): value for key, value in os.environ.items() if key.startswith(_HIDDEN)}
        result = subprocess.run(command + packages, capture_output=True, text=True, env={**os.environ, **hidden})
    if result.returncode != 0:
        raise Unavailable(f"{installer} could not install {' '.join(packages)}:\n{result.stderr.strip()[-800:]}")
    return prefix / "bin"


def prometheus() -> str:
    return shutil.which("prometheus") or str(_installed("prometheus", ["prometheus"], ("prometheus",)) / "prometheus")


def locate(version: str | None, folder: str | None) -> Binaries:
    """Looks in the folder, then on PATH, then in the lab's own cache, which it fills if it must."""
    system_path = os.environ.get("PATH", "")
    if folder:
        found = _look_in(os.pathsep.join([folder, system_path]))
        if found is None:
            raise Unavailable(f"{folder} and PATH do not hold all of {', '.join(PROGRAMS)}.")
        if version is None or found.is_version(version):
            return found
    found = _look_in(system_path)
    if found and (version is None or found.is_version(version)):
        return found

    version = version or DEFAULT_VERSION
    if f"{DEFAULT_VERSION}.".startswith(f"{version}."):
        version = DEFAULT_VERSION
    installed = _installed(version, [f"kubernetes-server={version}", f"kubernetes-client={version}", "etcd"], PROGRAMS)
    found = _look_in(str(installed))
    if found is None:
        raise Unavailable(f"{installed} does not hold all of {', '.join(PROGRAMS)}.")
    return found
