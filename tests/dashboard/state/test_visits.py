"""When an absent visitor's work is let go."""

from dashboard.state.visits import Visit, Visits
from dashboard.state.workspace import Workspace


def test_only_an_unbroken_absence_ends_a_visit():
    visit = Visit()
    visits = Visits(60, by_token={visit.token: visit})
    for now, is_here in ((0, False), (1, True), (500, False), (559, False)):
        assert visits.expire(now, lambda _, is_here=is_here: is_here) == []
    assert visits.expire(560, lambda _: False) == [visit]
    assert not visits.by_token


def test_the_longest_absent_make_room_first():
    here, *away = [Visit(absent_since=since) for since in (None, 30, 10, 40, 20)]
    by_token = {visit.token: visit for visit in (here, *away)}
    visits = Visits(most_bytes=2 * Workspace().size, by_token=by_token)
    assert [v.absent_since for v in visits.expire(50, lambda v: v is here)] == [20, 10]
    visits.most_bytes = 0
    assert [v.absent_since for v in visits.expire(50, lambda v: v is here)] == [30]


def test_the_size_counts_uploads(workspace):
    assert workspace.size - Workspace().size > len(workspace.job.work.files[0][1])
