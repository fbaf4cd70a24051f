"""Follows Python's control flow, so that a name has the value that reaches each use of it."""

import builtins
import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from ix_hooks.graph.facts import TYPE, VALUE, Expr, Facts, union
from ix_hooks.graph.languages.python.calls import Calls
from ix_hooks.graph.languages.python.expressions import NULL
from ix_hooks.graph.languages.python.inference.evidence import Evidence
from ix_hooks.graph.languages.python.parsing import PARSER
from ix_hooks.graph.languages.python.scopes import MODULE, Env
from ix_hooks.graph.languages.python.targets import bound_names
from ix_hooks.graph.languages.syntax import TOO_DEEP, children, text

_WALRUS = re.compile(r"\b(\w+) *:=")
_COMPOUND = ("_statement", "_clause", "block", "with_item", "as_pattern")


class Statements(Calls):
    def __init__(self, facts: Facts, source: bytes, evidence: Evidence) -> None:
        super().__init__(facts, source, evidence)
        self._statements = self.handlers("run_", "value", PARSER.language)

    def run_block(self, block: Node | None) -> None:
        scope, owner = self.scope, self.owner
        for node in block.named_children if block else ():
            try:
                self._statements[node.kind_id](self, node)
            except RecursionError:
                self.scope, self.owner = scope, owner
                self.in_type = False
                self.facts.problem = TOO_DEEP
            except (AssertionError, IndexError, ValueError):
                # A node that holds a syntax error may lack parts that its kind otherwise always has.
                if not node.has_error:
                    raise
                self.scope, self.owner = scope, owner

    # The debris of a syntax error may hold whole statements.
    run_ERROR = run_block

    def run_expression_statement(self, node: Node) -> None:
        for child in node.named_children:
            self.value(child)

    def run_return_statement(self, node: Node) -> None:
        values = self.values(children(node))
        self.scope.returns.append(values[0] if values else NULL)
        if self.scope.result:
            self.write_keys(node.children[-1], self.scope.result)
        self.scope.unreachable = True

    def run_raise_statement(self, node: Node) -> None:
        self.run_expression_statement(node)
        self.scope.unreachable = True

    def run_break_statement(self, node: Node) -> None:
        self.scope.jumps.append(dict(self.scope.env))
        self.scope.unreachable = True

    run_continue_statement = run_break_statement

    def run_assert_statement(self, node: Node) -> None:
        test, *message = children(node)
        known = self.condition(test)[1]
        for part in message:
            self.value(part)
        self.scope.env.update(known)

    def run_global_statement(self, node: Node) -> None:
        for name in map(text, children(node)):
            self.scope.globals.add(name)
            self.scope.env[name] = ("global", name)

    def run_delete_statement(self, node: Node) -> None:
        """Only a name that hid a built-in is forgotten: any other stays what the code above `del` saw."""
        for listed in children(node):
            for target in children(listed) if listed.type == "expression_list" else [listed]:
                self.modify(target)
                name = text(target)
                if self.scope.kind == MODULE and hasattr(builtins, name):
                    self.scope.bind(name, ("foreign", name))

    def modify(self, target: Node) -> None:
        """Read a target that is changed in place or deleted."""
        raise NotImplementedError

    def run_nonlocal_statement(self, node: Node) -> None:
        self.scope.nonlocals.update(map(text, children(node)))

    def _branch(self, start: Env, block: Node | None, ends: list[Env]) -> None:
        """Run a block from a state of its own, and add the state at its end if that is reached."""
        scope = self.scope
        scope.env, scope.unreachable = start, False
        self.run_block(block)
        if not scope.unreachable:
            ends.append(scope.env)

    def run_if_statement(self, node: Node) -> None:
        scope = self.scope
        before, mark = dict(scope.env), len(scope.history)
        ends: list[Env] = []
        for clause in (node, *node.children_by_field_name("alternative")):
            if clause.type == "else_clause":
                self._branch(scope.env, clause.child_by_field_name("body"), ends)
                break
            _, if_true, if_false = self.condition(children(clause)[0])
            tested = scope.env
            self._branch(tested | if_true, clause.child_by_field_name("consequence"), ends)
            scope.env = tested | if_false
        else:
            ends.append(scope.env)
        scope.join(before, mark, ends)
        if scope.kind == MODULE and text(children(node)[0]).startswith("__name__ =="):
            scope.env.update(before)  # importers never see what a script's block rebinds

    def run_for_statement(self, node: Node) -> None:
        iterable = self.value(node.child_by_field_name("right"))
        self._loop(node, lambda: self.assign(children(node)[0], iterable and ("element", iterable)))

    def run_while_statement(self, node: Node) -> None:
        self._loop(node, lambda: self.scope.env.update(self.condition(children(node)[0])[1]))

    def _loop(self, node: Node, begin_round: Callable[[], None]) -> None:
        """A name that the body assigns has, at the top, its earlier value or that of the last round."""
        scope, body = self.scope, node.child_by_field_name("body")
        before, mark, outer_jumps = dict(scope.env), len(scope.history), scope.jumps
        assigned = dict.fromkeys(_assigned_in(body)) if body else {}
        if body and self.source.find(b":=", body.start_byte, body.end_byte) >= 0:
            assigned.update((name, None) for name in _WALRUS.findall(text(body)) if name in before)
        slots = {name: self.facts.slot(self.owner) for name in assigned if name not in scope.globals}
        scope.env.update({name: ("name", slot) for name, slot in slots.items()})
        ends: list[Env] = []
        scope.jumps = ends
        begin_round()
        self._branch(scope.env, body, ends)
        scope.jumps = outer_jumps
        for name, slot in slots.items():
            carried = [env[name] for env in (before, *ends) if name in env and env[name] != ("name", slot)]
            self.facts.names[slot] = union(carried)
        scope.join(before, mark, [before, *ends])
        if otherwise := node.child_by_field_name("alternative"):
            after, mark = dict(scope.env), len(scope.history)
            ends = [after]
            self._branch(scope.env, otherwise.child_by_field_name("body"), ends)
            scope.join(after, mark, ends)

    def run_try_statement(self, node: Node) -> None:
        scope = self.scope
        before, mark = dict(scope.env), len(scope.history)
        completed: list[Env] = []
        self._branch(scope.env, node.child_by_field_name("body"), completed)
        # A handler may begin at any point of the body.
        scope.join(before, mark, [before, scope.env])
        interrupted = scope.env
        ends: list[Env] = []
        clauses = children(node)[1:]
        for clause in clauses:
            if clause.type == "else_clause":
                start = completed.pop() if completed else dict(interrupted)
                self._branch(start, clause.child_by_field_name("body"), completed)
            elif clause.type != "finally_clause":
                scope.env = dict(interrupted)
                *caught, block = children(clause)
                for part in caught:
                    self._bind_as(part, "instance")
                self._branch(scope.env, block, ends)
        scope.join(interrupted, mark, completed + ends)
        if clauses and clauses[-1].type == "finally_clause":
            unreachable, scope.unreachable = scope.unreachable, False
            self.run_block(children(clauses[-1])[-1])
            scope.unreachable |= unreachable

    def run_with_statement(self, node: Node) -> None:
        for item in children(children(node)[0]):
            for part in children(item):
                self._bind_as(part, "enter")
        body = node.child_by_field_name("body")
        self.run_block(body)
        if self.scope.unreachable:
            # A context manager may swallow the exception that ended its body.
            statements = children(body)
            self.scope.unreachable = bool(statements) and statements[-1].type != "raise_statement"

    def _bind_as(self, node: Node, operation: str) -> None:
        if node.type in ("parenthesized_expression", "tuple") and b" as " in (node.text or b""):
            for part in children(node):
                self._bind_as(part, operation)
        elif node.type == "as_pattern":
            parts = children(node)
            value = self.value(parts[0])
            self.assign(children(parts[-1])[0], value and (operation, value))
        else:
            self.value(node)

    def run_match_statement(self, node: Node) -> None:
        scope = self.scope
        subjects = node.children_by_field_name("subject")
        values = [self.value(subject) for subject in subjects]
        subject = values[0] if len(values) == 1 else None
        before, mark = dict(scope.env), len(scope.history)
        ends = [before]
        for case in children(node.child_by_field_name("body")):
            scope.env = dict(before)
            patterns = [part for part in children(case) if part.type == "case_pattern"]
            matched = [self._pattern(part, subject if len(patterns) == 1 else None) for part in patterns]
            if len(matched) == 1 and matched[0] != subject and subjects[0].type == "identifier":
                scope.env[text(subjects[0])] = matched[0]
            if guard := case.child_by_field_name("guard"):
                scope.env.update(self.condition(children(guard)[0])[1])
            self._branch(scope.env, case.child_by_field_name("consequence"), ends)
        scope.join(before, mark, ends)

    def _pattern(self, node: Node, subject: Expr) -> Expr:
        """Bind a pattern's names, and return the subject as the pattern narrows it."""
        kind, parts = node.type, children(node)
        if kind in ("case_pattern", "union_pattern") and parts:
            return union([self._pattern(part, subject) for part in parts])
        if kind == "as_pattern":
            subject = self._pattern(parts[0], subject)
            self.assign(parts[-1], subject)
        elif kind == "class_pattern":
            subject = ("narrow", subject, self._dotted(parts[0], TYPE))
            for part in parts[1:]:
                keyword = next((child for child in children(part) if child.type == "keyword_pattern"), None)
                field, *inner = children(keyword) if keyword else (None, part)
                if field:
                    self.refer(text(field), field, VALUE, ("probed", subject, text(field)))
                for pattern in inner:
                    self._pattern(pattern, ("member", subject, text(field)) if field else None)
        elif kind == "dotted_name" and len(parts) > 1:
            self._dotted(node, VALUE)
        elif kind in ("dotted_name", "splat_pattern") and parts:
            self.assign(parts[0], subject if kind == "dotted_name" else None)
        elif kind.endswith("_pattern"):
            for part in parts:
                self._pattern(part, None)
        return subject

    def _dotted(self, node: Node, relation: str) -> Expr:
        first, *rest = children(node)
        expr = self.read_identifier(first, VALUE if rest else relation)
        for part in rest:
            expr = ("member", expr, text(part))
            self.refer(text(part), part, relation, expr)
        return expr


def _assigned_in(node: Node) -> Iterator[str]:
    """The names that the statements of a block assign."""
    for child in node.named_children:
        kind = child.type
        if kind in ("assignment", "for_statement") and child.named_child_count:
            yield from bound_names(child.named_children[0])
        if kind == "as_pattern_target":
            yield from bound_names(child)
        elif kind.endswith(_COMPOUND):
            yield from _assigned_in(child)
