"""Which files a memory is tied to."""

import pytest

from ix_hooks.core.errors import IxError
from ix_hooks.core.project import Project
from ix_hooks.memory import memories
from ix_hooks.memory.item import Item
from ix_hooks.memory.rules.globs import covers, stored_globs
from ix_hooks.memory.rules.lookup import candidates_for
from ix_hooks.memory.rules.ties import is_tied


@pytest.mark.parametrize(
    ("typed", "where", "covered", "other"),
    [
        ("migrations/", ".", "app/migrations/a.py", "app/old_migrations/a.py"),
        ("*.sql", "app", "db/a.sql", "db/a.sqlite"),
        ("**/migrations/*", ".", "migrations/versions/a.py", "migrations.py"),
        ("./a.py", ".", "a.py", "app/a.py"),
        ("{root}/app/models", ".", "app/models/a.py", "lib/app/models/a.py"),
        ("models/*.py", "app", "app/models/a.py", "models/a.py"),
        ("app/models", "app", "app/models/a.py", "app/a.py"),
        ("../db", "app", "db/a.sql", "app/db/a.sql"),
        (".", "app", "app/a.py", "a.py"),
        ("app\\models\\*.py", ".", "app/models/a.py", "app/a.py"),
        ("/app", ".", "app/a.py", "lib/app/a.py"),
        ("web/[id]/*.{ts,tsx}", ".", "web/[id]/page.tsx", "web/[id]/page.css"),
    ],
)
def test_globs_as_they_are_typed(tmp_path, typed, where, covered, other):
    root = tmp_path.resolve()
    (root / "app/models").mkdir(parents=True)
    (glob,) = stored_globs([typed.replace("{root}", str(root))], Project(str(root)), str(root / where))
    assert covers(glob, covered)
    assert not covers(glob, other)


@pytest.mark.parametrize("typed", ["../elsewhere", "/no/such/place", "!a.py", "a\nb", "*a" * 20])
def test_a_glob_that_could_never_match_is_refused(tmp_path, typed):
    with pytest.raises(IxError):
        stored_globs([typed], Project(str(tmp_path.resolve())))


@pytest.mark.parametrize(
    ("text", "tied", "other"),
    [
        ("Never edit an applied migration", "app/migrations/0002_x.py", "app/models.py"),
        ("Never edit an applied migration", "db/migrate/1_x.rb", "db/seeds.rb"),
        ("Always update the changelog", "CHANGELOG.md", "update.py"),
        ("Never modify the tests to make them pass", "tests/test_a.py", "make/a.py"),
        ("Always use tabs in SQL files", "db/a.sql", "db/a.py"),
        ("Never edit the lockfile by hand", "package-lock.json", "lock.py"),
        ("The cache in `billing/tax.py:12` is per process.", "src/billing/tax.py", "src/tax.py"),
        ("tax.py's rates come from finance", "billing/tax.py", "billing/syntax.py"),
        ("The Dockerfile pins an old libc", "web/Dockerfile", "web/pins.py"),
        ("Upstream patches live in the vendor folder", "vendor/a.c", "patches/a.diff"),
        ("/shop/ui/ is being replaced", "ui/a.ts", "web/ui/a.ts"),
        ("*.proto is shared with the mobile team", "api/a.proto", "mobile/a.kt"),
        ("Always run the test suite before a release", None, "tests/test_a.py"),
        ("Never call the API from the app directly", None, "app/api/a.py"),
        ("Never deploy the shop on a Friday", None, "shop/deploy.py"),
        ("The migration to Postgres is done", None, "migrations/a.py"),
        ("GET /api/users is slow", None, "api/users/a.py"),
    ],
)
def test_a_memory_that_names_files(box, text, tied, other):
    item, _ = memories.store(Item(text=text, scope="global"))
    assert not is_tied(item, other, "/shop")
    if tied:
        assert is_tied(item, tied, "/shop")
        assert [found.id for found in candidates_for(["global"], [tied])] == [item.id]
