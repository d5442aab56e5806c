"""Runs clang-tidy on each source file of the project, unless it has passed with exactly the same input before."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "leaseline" / "tidy"


def fingerprint(entry: dict[str, str], settings: bytes) -> str:
    """Covers the command, the project's files that the source includes, and the versions of all other headers."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    rule = subprocess.run(words[:output] + words[output + 2:] + ["-M"], cwd=entry["directory"], check=True,
                          capture_output=True, text=True).stdout
    digest = hashlib.sha256(settings + entry["command"].replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        path = Path(entry["directory"], name)
        if not path.is_relative_to(ROOT):
            digest.update(f"{path}{path.stat().st_mtime}".encode())
        else:
            digest.update(path.read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def tidy(files: list[str], build: Path) -> subprocess.CompletedProcess[str]:
    # Compiler warnings are left to the build, so -w turns them off.
    others = ["--extra-arg=-w", *(f"--extra-arg=--include={file}" for file in files[1:])]
    return subprocess.run(["clang-tidy", "--quiet", "-p", str(build), *others, files[0]], check=False,
                          capture_output=True, text=True)


def check(stamps: dict[str, Path], build: Path) -> bool:
    """Nearly all the time goes into Qt's headers, so the files of a folder are checked as one."""
    result = tidy(list(stamps), build)
    if "clang-diagnostic-error" in result.stdout and len(stamps) > 1:
        print(f"Slower, because these can't be compiled as one: {' '.join(Path(file).name for file in stamps)}")
        # A list, so that the files after a failing one are checked too.
        return all([check({file: stamp}, build) for file, stamp in stamps.items()])
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    for stamp in stamps.values():
        stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text())
               if not Path(entry["file"]).is_relative_to(build)]
    version = subprocess.run(["clang-tidy", "--version"], check=True, capture_output=True).stdout.split(b"Host CPU")[0]
    settings = version + b"".join(path.read_bytes() for path in (ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy"))
    PASSED.mkdir(parents=True, exist_ok=True)
    folders: dict[Path, dict[str, Path]] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for entry, digest in zip(entries, pool.map(lambda entry: fingerprint(entry, settings), entries)):
            file = Path(entry["file"])
            if not (PASSED / digest).exists():
                # Each fuzz target defines the same function.
                folders.setdefault(file if file.parent.name == "fuzz" else file.parent, {})[str(file)] = PASSED / digest
        results = list(pool.map(lambda stamps: check(stamps, build), folders.values()))
    print(f"clang-tidy: {sum(map(len, folders.values()))} of {len(entries)} files were new or changed")
    return 0 if entries and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
