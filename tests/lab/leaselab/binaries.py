"""Finds or fetches the programs that the lab runs. What it fetches stays in its own cache."""

import contextlib
import fcntl
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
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
    etcd_version: str

    @property
    def minor(self) -> int:
        return int(self.version.split(".")[1])

    def is_version(self, wanted: str) -> bool:
        return f"{self.version}.".startswith(f"{wanted}.")


def _look_in(search_path: str) -> Binaries | None:
    paths = {name: path for name in PROGRAMS if (path := shutil.which(name, path=search_path))}
    if len(paths) < len(PROGRAMS):
        return None
    version, etcd_version = _version_of(paths["kube-apiserver"]), _version_of(paths["etcd"])
    return Binaries(paths, version, etcd_version) if version and etcd_version else None


def _version_of(program: str) -> str | None:
    banner = subprocess.run([program, "--version"], check=False, capture_output=True, text=True).stdout
    found = re.search(r"\d+\.\d+\.\d+", banner)
    return found[0] if found else None


@contextlib.contextmanager
def locked_cache() -> Iterator[Path]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "leaseline" / "lab"
    cache.mkdir(parents=True, exist_ok=True)
    with open(cache / "lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield cache


def _run_installer(command: list[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    # The suites hide the developer's home and proxies, and an installer needs them.
    hidden = {key.removeprefix(_HIDDEN): value for key, value in os.environ.items() if key.startswith(_HIDDEN)}
    return subprocess.run(command, check=False, capture_output=True, text=True, cwd=folder,
                          env={**os.environ, **hidden})


def _installed(name: str, packages: list[str], programs: tuple[str, ...]) -> Path:
    """The `bin` of the lab's own copy of these conda-forge packages, which is installed on first use."""
    with locked_cache() as cache:
        prefix = cache / name
        if all((prefix / "bin" / program).exists() for program in programs):
            return prefix / "bin"
        installer = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
        if installer is None:
            raise Unavailable(f"The lab needs {' '.join(packages)}. Put {', '.join(programs)} on PATH, or install "
                              "micromamba, mamba or conda and the lab will fetch them.")
        print(f"lab: installing {' '.join(packages)} into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        result = _run_installer([installer, "create", "-y", "-q", "-p", str(prefix), "--override-channels",
                                 "-c", "conda-forge", *packages])
    if result.returncode != 0:
        raise Unavailable(f"{installer} could not install {' '.join(packages)}:\n{result.stderr.strip()[-800:]}")
    return prefix / "bin"


def _download_packages(packages: list[str], folder: Path) -> list[Path]:
    """Also fetches the libraries that they need and the system lacks. It needs no root.

    Where the system's package lists are missing or out of date, it fetches lists of its own."""

    def download(apt: list[str]) -> subprocess.CompletedProcess[str]:
        planned = _run_installer([*apt, "--simulate", "--no-install-recommends", "install", *packages], folder)
        libraries = re.findall(r"^Inst (lib\S+)", planned.stdout, re.MULTILINE)
        return _run_installer([*apt, "download", *packages, *libraries], folder)

    result = download(["apt-get"])
    if result.returncode != 0:
        (folder / "lists" / "partial").mkdir(parents=True)
        own_lists = ["apt-get", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
        _run_installer([*own_lists, "update"], folder)
        result = download(own_lists)
    if result.returncode != 0:
        raise Unavailable(f"apt-get could not download {' '.join(packages)}. Put that program on PATH.\n"
                          f"{result.stderr.strip()[-800:]}")
    return list(folder.glob("*.deb"))


def unpack(packages: list[str], program: str) -> Path:
    """The folder into which these Debian packages are unpacked on first use, and which then holds `program`.

    Installing them would start system services."""
    name = Path(program).name
    if not shutil.which("apt-get") or not shutil.which("dpkg-deb"):
        raise Unavailable(f"The lab needs {name}, and can fetch it only on Debian or Ubuntu. Put it on PATH.")
    with locked_cache() as cache:
        prefix = cache / f"{packages[0]}-deb"
        if not (prefix / program).exists():
            print(f"lab: unpacking {' '.join(packages)} into {prefix}", file=sys.stderr)
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                files = Path(scratch) / "files"
                results = [_run_installer(["dpkg-deb", "-x", str(package), str(files)])
                           for package in _download_packages(packages, Path(scratch))]
                if any(result.returncode != 0 for result in results) or not (files / program).exists():
                    raise Unavailable(f"The package {packages[0]} did not give {program}. Put {name} on PATH.\n"
                                      + "".join(result.stderr for result in results).strip()[-800:])
                shutil.rmtree(prefix, ignore_errors=True)
                files.rename(prefix)
    return prefix


def library_path(prefix: Path) -> str:
    """LD_LIBRARY_PATH for the programs that `unpack` put there."""
    return os.pathsep.join(str(folder) for top in ("usr/lib", "lib") for folder in prefix.glob(f"{top}/*-linux-*"))


def _debian_program(package: str, program: str) -> list[str]:
    """The command for a program from PATH, else out of its Debian package."""
    if found := shutil.which(Path(program).name):
        return [found]
    prefix = unpack([package], program)
    return ["env", f"LD_LIBRARY_PATH={library_path(prefix)}", str(prefix / program)]


def nginx() -> list[str]:
    return _debian_program("nginx", "usr/sbin/nginx")


def haproxy() -> list[str]:
    return _debian_program("haproxy", "usr/sbin/haproxy")


def strace() -> list[str]:
    return _debian_program("strace", "usr/bin/strace")


def prometheus() -> list[str]:
    if shutil.which("prometheus") or shutil.which("apt-get"):
        return _debian_program("prometheus", "usr/bin/prometheus")
    return [str(_installed("prometheus", ["prometheus"], ("prometheus",)) / "prometheus")]


def victoria_metrics() -> list[str]:
    return _debian_program("victoria-metrics", "usr/bin/victoria-metrics")


def locate(version: str | None, folder: str | None) -> Binaries:
    """Looks in the folder, then on PATH, then in the lab's own cache, into which it installs what is missing."""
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
