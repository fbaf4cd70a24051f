"""A name that too many files have is not followed, so one more file with it relinks no other."""

from ix_hooks.core.project import Project
from ix_hooks.graph.index.update import update
from ix_hooks.graph.link.inference import Inferrer
from tests.support.graphs import exported

USER = "def close(basket):\n    basket.weigh()\n"


def having_weigh(name):
    return f"class {name}:\n    def weigh(self): ...\n"


def crowd(size):
    others = {f"thing{number}.py": having_weigh(f"Thing{number}") for number in range(size - 1)}
    return {"till.py": USER, "shop.py": having_weigh("Basket"), **others}


def test_one_more_method_of_a_common_name_relinks_only_its_file(box):
    repo = box.repo(crowd(Inferrer.MAX_WITNESSES + 1), git=False)
    exported(repo.path)
    repo.write({"crate.py": having_weigh("Crate")})
    assert update(Project(str(repo.path))).linked == 1


def test_a_name_is_followed_again_once_it_is_rare_enough(box):
    repo = box.repo(crowd(Inferrer.MAX_WITNESSES), git=False)
    followed = exported(repo.path)
    repo.write({"crate.py": having_weigh("Crate"), "sack.py": having_weigh("Sack")})
    crowded = exported(repo.path)
    assert [record for record in followed if record not in crowded and "till.py" in str(record)]
    repo.write({"crate.py": None, "sack.py": None})
    assert exported(repo.path) == followed
