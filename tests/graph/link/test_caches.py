"""How many tables linking keeps in memory."""

from ix_hooks.graph.link.caches import MAX_TABLES, OpenTable, Work


def is_kept(work, tables):
    work.tables.update({f"{number}.py": OpenTable(None, 0, number) for number in range(tables)})
    work.trim("cart.py")
    return bool(work.tables)


def test_the_room_grows_only_so_far_when_it_fills_again_at_once():
    work = Work()
    kept = [is_kept(work, times * MAX_TABLES + 1) for times in (1, 1, 2, 4)]
    assert kept == [False, True, True, False]


def test_the_room_stays_when_it_fills_slowly():
    work = Work()
    assert not is_kept(work, MAX_TABLES + 1)
    for _ in range(1000):
        work.trim("cart.py")
    assert not is_kept(work, MAX_TABLES + 1)
