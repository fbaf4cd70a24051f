"""Words that occur in any request to a coding agent, so that sharing one says little about the topic.

A large store shows what is common by itself. A store of three memories cannot.
"""

from collections.abc import Collection
from functools import cache

from ix_hooks.core.search.terms import ENGLISH, terms_of

COMMON = """able actual actually add ago agent allow along already amount answer app appear apply
approach ask avoid away back bad base before begin behavior behaviour believe best better big bit break
bring bug call care case cause change chat check class clean clear close code come comment complete
consider contain continue conversation correct couple create current currently data day decide default
describe detail different discuss earlier easy edit end ensure entire error everything exact example
exist expect explain fact fail false feature feel file final find fine finish first five fix follow four
full function general get give go good great guess handle happen hard help high hope hour idea implement
important improve include information instead interest issue keep kind know large last late later latest
lead learn least leave less like line list little long look lot low main make mean mention method mind
minute miss month move name need never new next nice none note nothing number object old one open option
order original output part pass past people place plan point possible prefer pretty previous probably
problem project provide put question quick read ready real reason recall recent recently recommend
remember remind remove repo repository request require result return right run say second see seem self
set several short show side similar simple single small someone soon sort sound specific start state
stay step stop stuff suggest suggestion support system take talk task tell test thing think three time
tip today together tomorrow total true try turn two type understand update use user usual value version
want way week whole wonder word work write wrong year yesterday"""

# Words that have a sense in every project, and often several: one of them alone names no subject.
ORDINARY = """accept access account action active adjust admin alert align alpha alphabetical analysis api
application archive area argument array article asset assign async attach attribute audio author automatic
available average background badge balance banner bar basic batch beta binary black blank block blue board
body book boot border bottom bound box branch browser buffer build bump bundle button byte cache calculate
callback cancel capture card center centre chain channel character chart checkbox child choose ci cli click
client clock clone cloud collect color colour column combine command commit common compare compile component
compute condition config configuration configure confirm conflict connect connection console constant content
context control convert copy core corner cost count course cover crash css csv cursor custom customer cut
cycle daily dark dashboard database date debug deep define delay delete demo depend dependency deploy depth
design desktop detect dev develop development dialog diff difference directory disable disk display doc docker
document documentation domain double download draft draw drive driver drop dump duplicate dynamic edge editor
effect element email empty enable engine enter entry environment equivalent event exception exit expire export
expression extension external extra factor failure fast fetch field fill filter fit flag flow focus folder
font footer force form format frame free fresh front game gap generate git github global graph green grid
group guide hash head header heading health height hide history home hook host html http icon id image import
index info init initial inline input insert inside install instance integer integration interface internal
invalid item java javascript job join json key keyboard label landing language launch layer layout left length
level library licence license light limit link lint linux live load local location lock log logic login logo
loop machine mail manage manager manual map mark markdown master match max maximum measure memory menu merge
message metric middle migrate min minimum mobile mock mode model module monitor morning mouse multiple native
navigation nest network night nightly node normal notification null offline offset online operation outside
overflow override package page pair panel paragraph parallel parameter parent parse password patch path
pattern pause pdf per percent performance permission phone pick picture pin pipeline plain platform play plot
plugin pool port position post power pr practice preview primary print private process product production
profile program progress prompt property public publish pull push python query queue random range rate raw
readme receive record red reduce refactor reference refresh regex register regular release reload remote
rename render repeat replace reply report reset resolve resource response rest restart restore resume retry
review role root rotate rotation round route row rule runtime rust safe sample save scale scan schedule schema
scope score screen script scroll search section secure security select send separate sequence server service
session setting setup shape share shell shift shortcut sign signal site size skip slow source space spec
special speed split sql stack stage standard star static status stock storage store stream string structure
stub style success summary swap switch symbol sync syntax tab table tag target team template temporary
terminal text theme thread ticket timeout timer title toggle token tool top touch trace track train tree
trigger trim twice typescript typo ui unique unit unused upgrade upload url valid validate variable vector
verify video view visible volume wait warning watch web website weekly white width window worker workflow wrap
yaml zero"""


def listed_among(listed: str, terms: Collection[str]) -> set[str]:
    """Return those terms that are the stem of a listed word. Only the words that could be are stemmed."""
    return _stems_of(listed).among(terms)


class _Stems:
    """The stems of some words. A stem has the first three letters of its word, unless that is a short one."""

    def __init__(self, listed: str) -> None:
        self._found: set[str] = set()
        self._waiting: dict[str, list[str]] = {}
        for word in listed.split():
            self._waiting.setdefault(word[:3] if len(word) > 3 else "", []).append(word)

    def among(self, terms: Collection[str]) -> set[str]:
        if beginnings := self._waiting.keys() & {"", *(term[:3] for term in terms)}:
            words = [word for beginning in beginnings for word in self._waiting.get(beginning, ())]
            self._found.update(terms_of(" ".join(words), ENGLISH))
            for beginning in beginnings:  # only now, as another thread may be asking too
                self._waiting.pop(beginning, None)
        return self._found.intersection(terms)


_stems_of = cache(_Stems)
