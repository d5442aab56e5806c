"""Who has led etcd, and since when. The members' logs have each election to the millisecond, and cost etcd nothing."""

import json
import re
from datetime import datetime

from .api import Json
from .process import Process

_CHANGE_OF_ROLE = re.compile(rb"became ([a-z-]+) at term (\d+)")


class EtcdLeaders:
    def __init__(self, members: list[Process]) -> None:
        """Call it before the members start, since a killed lab may have left its logs in the folder."""
        self._members = members
        self._bytes_read = {member: member.log.stat().st_size if member.log.exists() else 0 for member in members}
        self._elections: list[Json] = []
        self._leading_since: dict[Process, float] = {}

    def elections(self) -> list[Json]:
        self._read_logs()
        return sorted(self._elections, key=lambda election: float(election["at"]))

    def current(self) -> Process | None:
        """The last winner, unless it has ended or stepped down since."""
        elections = self.elections()
        return next((member for member, since in self._leading_since.items()
                     if since == elections[-1]["at"] and member.pid is not None and since >= member.started_at), None)

    def _read_logs(self) -> None:
        for member in self._members:
            with open(member.log, "rb") as log:
                log.seek(self._bytes_read[member])
                for line in log:
                    if line.endswith(b"\n"):
                        self._bytes_read[member] += len(line)
                        self._read_line(member, line)

    def _read_line(self, member: Process, line: bytes) -> None:
        change = _CHANGE_OF_ROLE.search(line)
        if change is None:
            return
        self._leading_since.pop(member, None)
        if change[1] == b"leader":
            at = datetime.strptime(json.loads(line)["ts"], "%Y-%m-%dT%H:%M:%S.%f%z").timestamp()
            self._leading_since[member] = at
            self._elections.append({"at": at, "leader": member.host, "term": int(change[2])})
