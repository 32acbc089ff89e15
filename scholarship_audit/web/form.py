"""Set-up's questions as the fields of a form, and a posted form as answers."""

import json
import zlib
from collections.abc import Iterator
from functools import cached_property

from flask import abort, g, request

from scholarship_audit.errors import refusal
from scholarship_audit.problems import Problem
from scholarship_audit.setup.answers import shown
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.steps import Asked, all_asked, where_to_settle
from scholarship_audit.web.pages import typed, words


class Form:
    """A set-up as fields, each named after its question. The `stamp` changes with the files and the settings."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.stamp = str(hash(repr((setup.settings, setup.round_name, list(map(id, setup.files))))))

    def name(self, question: Question) -> str:
        return json.dumps([question.kind, question.key, question.when])

    def anchor(self, question: Question) -> str:
        return f"q{zlib.crc32(self.name(question).encode()):x}"

    def value(self, question: Question) -> str:
        """What was just typed, if the form has come back with a problem."""
        if typed("stamp") == self.stamp and self.name(question) in request.form:
            return _posted(self.name(question))
        return shown(self.setup, question, words().language)

    def fault(self, question: Question) -> Problem | None:
        return next((one for one in g.get("problems", ()) if one.details.get("question") == question), None)

    def settling(self, problem: Problem) -> list[Asked]:
        return where_to_settle(problem, self._asked, self.setup)

    def require_current(self) -> None:
        """What is posted counts only for the files and settings that its page showed."""
        if typed("stamp") != self.stamp:
            raise refusal("another_tab")

    def answers(self) -> Iterator[tuple[Question, str]]:
        for name in request.form:
            if name.startswith("["):
                try:
                    kind, key, when = json.loads(name)
                except ValueError:
                    abort(400)
                yield Question(kind, tuple(key), when), _posted(name)

    @cached_property
    def _asked(self) -> list[Asked]:
        return all_asked(self.setup, words())


def _posted(name: str) -> str:
    return "\n".join(filter(None, request.form.getlist(name)))
