"""A file that is not edited is linked again only in the words whose lookups changed."""

from ix_hooks.graph.link.edges import Links
from tests.support.graphs import exported, unexported

SHOP = {
    "shop.py": "class Basket:\n    def add(self): ...\n\n\ndef tax(): ...\n\n\ndef total(): ...\n",
    "main.py": (
        "import shop\n\n\nclass Gift(shop.Basket):\n    def wrap(self): ...\n\n\n"
        "def buy():\n    shop.tax()\n    shop.total()\n"
    ),
}


def relinked(repo, change, monkeypatch):
    """The names in `main.py` that an update links again. Its graph must be that of a rebuild."""
    exported(repo.path)
    repo.write(change)
    names, add = set(), Links.add

    def watched(links, resolver, references, *rest):
        if links.path == "main.py":
            names.update(name for name, _, _ in references)
        add(links, resolver, references, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Links, "add", watched)
        updated = exported(repo.path), unexported(repo.path)
    assert updated == (exported(repo.path, full=True), unexported(repo.path))
    return names


def test_a_rename_relinks_only_its_word(box, monkeypatch):
    change = {"shop.py": SHOP["shop.py"].replace("tax", "duty")}
    assert relinked(box.repo(SHOP, git=False), change, monkeypatch) == {"tax"}


def test_a_new_method_of_a_base_relinks_only_the_overrides(box, monkeypatch):
    change = {"shop.py": SHOP["shop.py"].replace("    def add", "    def wrap(self): ...\n    def add")}
    assert relinked(box.repo(SHOP, git=False), change, monkeypatch) == set()


def test_a_lost_import_brings_back_the_mentions_on_its_line(box, monkeypatch):
    repo = box.repo({"shop.py": "", "main.py": "import shop; kind = 'basket'\n"}, git=False)
    relinked(repo, {"shop.py": None}, monkeypatch)
    assert ("main.py", "basket", "string", "1") in unexported(repo.path)[0]
