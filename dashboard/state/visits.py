"""Who is here and who is away. An absent visitor's work is kept for a time, in memory only."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from dashboard.state.workspace import Workspace

OWN_MINUTES, TEAM_MINUTES = 12 * 60, 30
# For all absent visitors together.
ABSENT_BYTES = 2 * 1024**3


@dataclass(eq=False)
class Visit:
    """One browser tab. Only that tab knows its token."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    workspace: Workspace = field(default_factory=Workspace)
    session_id: str = ""
    absent_since: float | None = None
    # Part of the uploader's key: incrementing it empties the uploader.
    uploads: int = 0
    # The number of the slider's last message that has been acted on.
    answers: int = 0


@dataclass
class Visits:
    kept_seconds: float = OWN_MINUTES * 60
    most_bytes: int = ABSENT_BYTES
    by_token: dict[str, Visit] = field(default_factory=dict)

    def expire(self, now: float, is_connected: Callable[[Visit], bool]) -> list[Visit]:
        """Remove and return those away too long, and those longest away that do not fit.

        It asks who is connected, because a browser that reconnects runs no script.
        """
        absent = []
        for visit in list(self.by_token.values()):
            if is_connected(visit):
                visit.absent_since = None
                continue
            if visit.absent_since is None:
                visit.absent_since = now
            absent.append((now - visit.absent_since, visit))
        ended, held = [], 0
        for away, visit in sorted(absent, key=lambda pair: pair[0]):
            # The last to leave stays whatever its size, so that a reload always works.
            is_last, held = not held, held + visit.workspace.size
            if away >= self.kept_seconds or (held > self.most_bytes and not is_last):
                self.by_token.pop(visit.token, None)
                ended.append(visit)
        return ended
