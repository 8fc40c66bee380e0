"""What all of one teacher's tabs have in common, until LiveKT stops."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

from livekt_core.connections.tokens import Connections
from livekt_core.insights.live_lesson import Visit
from livekt_core.live.following import Follower
from livekt_core.store import FlagVerdict, SavedClass
from livekt_core.ui.state import account, other_tabs


@dataclass
class Shared:
    connections: Connections
    removals: int = 0  # how often pupils' data has been erased, undone or deleted
    revisions: dict[int, int] | None = None  # of the saved classes, as any tab last saw them
    follower: Follower | None = None
    syncing: Lock = field(default_factory=Lock)
    visits: defaultdict[str, dict[str, Visit]] = field(default_factory=lambda: defaultdict(dict))
    unsaved_verdicts: dict[str, dict[tuple[str, str], FlagVerdict]] = field(default_factory=dict)


_SHARED: dict[Path, Shared] = {}  # by store


def shared() -> Shared:
    if not (found := _SHARED.get(path := account.store().path)):
        sites = account.school.settings.moodle_sites if account.school else None
        found = _SHARED.setdefault(path, Shared(Connections(only=sites)))
    return found


def keep_shared_only_for(stores: Collection[Path]) -> None:
    """A teacher who has signed out everywhere leaves no token or lesson in memory."""
    for path in _SHARED.keys() - stores:
        del _SHARED[path]


def forget_everywhere() -> None:
    """Make every tab drop what it holds, and draw itself again."""
    shared().removals += 1
    shared().visits.clear()
    if follower := shared().follower:
        follower.forget()
    other_tabs.redraw()


def pass_on_changes(classes: list[SavedClass]) -> None:
    """Or another tab would go on showing and downloading the old marks."""
    common, revisions = shared(), {one.id: one.revision for one in classes}
    earlier, common.revisions = common.revisions, revisions
    if earlier not in (None, revisions):
        other_tabs.redraw()
