"""Runs one command of the lab."""

import argparse
import asyncio
import json
import os
import sys

from . import command_line, supervisor
from .errors import exit_status


def main() -> int:
    options = command_line.parse(sys.argv[1:])
    if options.command == "up":
        asyncio.run(supervisor.up(options))
    elif options.command == "kubectl":
        status = supervisor.send(argparse.Namespace(dir=options.dir, command="status"))
        kubectl = json.loads(status)["kubectl"]
        os.execv(kubectl, [kubectl, f"--kubeconfig={options.dir}/kubeconfig", f"--cache-dir={options.dir}/cache",
                           *options.arguments])
    else:
        print(supervisor.send(options))
    return 0


if __name__ == "__main__":
    sys.exit(exit_status("lab", main))
