"""Each definition's first line, and what may use it unseen. This is half of the report's work."""

from ix_hooks.api.answers import Row
from ix_hooks.api.report.definitions import Numbering
from ix_hooks.api.report.masking import may_quote
from ix_hooks.core.redact import redact
from ix_hooks.core.text import shorten
from ix_hooks.graph.query.mentions import Mention
from ix_hooks.graph.query.symbols import Symbol
from ix_hooks.graph.survey.catalogue import Catalogue
from ix_hooks.graph.survey.unseen import UnseenUses

SOURCE_CHARS = 110
# A variable's line holds its value, which is no business of a page that is shared.
_WITH_HEADER = ("function", "method", "class", "interface", "enum", "type")


class Details:
    def __init__(self, catalogue: Catalogue) -> None:
        self._symbols, self._graph = catalogue.symbols, catalogue.graph
        self._unseen = UnseenUses(catalogue)
        self._reasons, self._mentions = Numbering(), Numbering()

    def tables(self) -> Row:
        return {
            "details": list(map(self._details, self._symbols)),
            "reasons": list(map(redact, self._reasons)),
            "mentions": [[path, line, self._source(path, line)] for path, line in self._mentions],
        }

    def _details(self, symbol: Symbol) -> list[object] | int:
        if symbol.is_test or not symbol.key:
            return 0
        header = ""
        if symbol.kind in _WITH_HEADER:
            header = self._source(symbol.path, symbol.line)
        doubts = self._unseen.of(symbol)
        mentions = list(map(self._mention, doubts.mentions))
        return [header, self._reasons[doubts.reason], mentions, int(doubts.has_more)]

    def _mention(self, mention: Mention) -> int:
        return self._mentions[mention.path, mention.line]

    def _source(self, path: str, line: int) -> str:
        if not may_quote(path):
            return ""
        return shorten(redact(self._graph.snippet(path, line)[:1000]), SOURCE_CHARS)
