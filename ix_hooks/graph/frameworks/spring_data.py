"""What the methods that a Spring Data repository inherits give back.

This covers Java only. Pages, reactive repositories, Panache, and the fields in the names of queries are not
resolved. Tried on spring-projects/spring-petclinic.
"""

import re

from ix_hooks.graph.facts import Expr, Facts, Signature
from ix_hooks.graph.frameworks.base import Framework
from ix_hooks.graph.frameworks.kit.java_members import Members, parameter
from ix_hooks.graph.languages.java import table

_IMPORT = re.compile(rb"\bimport\s+org\.springframework\.data\.")
_REPOSITORY = re.compile(r"(?:Jpa|Mongo|(?:List)?(?:Crud|PagingAndSorting))Repository")


class SpringData(Framework):
    def is_used_by(self, path: str, source: bytes) -> bool:
        return bool(_IMPORT.search(source))

    def add_facts(self, path: str, source: bytes, facts: Facts) -> None:
        if not _IMPORT.search(source):
            return
        for key in [each.key for each in facts.definitions if each.kind == "interface"]:
            for base in facts.signatures[key].bases:
                match base:
                    case ("typed", ("type_name", str(name), *_), entity, id_type):
                        if _REPOSITORY.fullmatch(name):
                            _inherit(facts, key, entity, id_type)


def _inherit(facts: Facts, key: str, entity: Expr, id_type: Expr) -> None:
    """Give a repository a last base with the methods, so that any of the project's own come first."""
    own, base = Members(facts, key), Members(facts, f"{key}#inherited")
    signature = facts.signatures[key]
    facts.signatures[base.key] = Signature(flags=(table.PUBLIC, table.INTERFACE))
    facts.signatures[key] = signature._replace(bases=(*signature.bases, ("this", base.key)))
    several = ("jdk", "java.util.List", entity)
    methods: list[tuple[str, list[Expr], Expr]] = [
        ("findById", [id_type], ("jdk", "java.util.Optional", entity)),
        ("findAll", [], several),
        ("findAllById", [None], several),
        ("saveAll", [None], several),
        *((name, [id_type], entity) for name in ("getById", "getOne", "getReferenceById")),
        *((name, [entity], entity) for name in ("save", "saveAndFlush")),
    ]
    for name, types, returns in methods:
        if not own.has(name, len(types)):
            base.add(name, [parameter("", each) for each in types], returns)
