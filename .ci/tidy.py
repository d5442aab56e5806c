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


def check(entry: dict[str, str], build: Path, settings: bytes) -> bool:
    stamp = PASSED / fingerprint(entry, settings)
    if stamp.exists():
        return True
    result = subprocess.run(["clang-tidy", "--quiet", "-p", str(build), entry["file"]], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    entries = [entry for entry in json.loads((build / "compile_commands.json").read_text())
               if not Path(entry["file"]).is_relative_to(build)]
    version = subprocess.run(["clang-tidy", "--version"], check=True, capture_output=True).stdout.split(b"Host CPU")[0]
    settings = version + b"".join(path.read_bytes() for path in (ROOT / ".clang-tidy", ROOT / "tests/.clang-tidy"))
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(lambda entry: check(entry, build, settings), entries)).count(False)
    print(f"clang-tidy: {len(entries)} files, {failed} with findings")
    return 1 if failed or not entries else 0


if __name__ == "__main__":
    sys.exit(main())
