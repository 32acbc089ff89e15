"""Set-up's questions in a terminal: the open ones in turn, and then a list from which to change any other."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import typer

from scholarship_audit.cli.printing import printable
from scholarship_audit.errors import InputError
from scholarship_audit.setup.answers import answer, shown
from scholarship_audit.setup.form import Ask, Block, Card
from scholarship_audit.setup.state import Question, Setup
from scholarship_audit.setup.steps import STEPS, cards_of, in_force
from scholarship_audit.wording.problems import advice
from scholarship_audit.wording.words import Words

# Typed to take an answer out.
CLEAR = "-"


def interview(setup: Setup, words: Words) -> Setup:
    """Ask each step's questions, and return the set-up with their answers."""
    _tell(words.say("Press Enter to take the answer in brackets, or to decide later. All can be changed afterwards."))
    talk = _Talk(setup, words)
    for step in STEPS:
        talk.ask_what_is_open(step)
        while talk.offer_changes(step):
            talk.ask_what_is_open(step)
    return talk.setup


@dataclass
class _Talk:
    """The questions depend on the answers, so they are made again after each one."""

    setup: Setup
    words: Words
    passed: set[Question] = field(default_factory=set)
    told: set[str] = field(default_factory=set)
    listed: Mapping[str, str] = field(default_factory=dict)

    def ask_what_is_open(self, step: str) -> None:
        while found := next(self._open(step), None):
            card, block, one = found
            for text in (f"{card.title}\n{card.text}".strip(), f"{block.title} {block.note}".strip()):
                if text and text not in self.told:
                    self.told.add(text)
                    _tell("\n" + text)
            self._ask(one)

    def offer_changes(self, step: str) -> bool:
        """A block with a title is one line of the list. Any other question has its own, with its answer."""
        lines: list[tuple[str, list[Ask]]] = []
        for card in cards_of(self.setup, step, self.words):
            for block in card.blocks:
                asks = list(in_force(self.setup, block.asks, self.words))
                if block.title:
                    lines.append((f"{card.title} · {block.title}", asks))
                else:
                    lines += [(f"{one.label} · {self._in_words(one)}", [one]) for one in asks]
        if not lines:
            return False
        _tell("\n" + self.words.say("To change one of these, type its number. Press Enter to go on."))
        self._list({str(place): text for place, (text, _) in enumerate(lines)})
        if not (chosen := self._pick([])):
            return False
        for one in lines[int(chosen[0])][1]:
            self._ask(one)
        return True

    def _open(self, step: str) -> Iterator[tuple[Card, Block, Ask]]:
        for card in cards_of(self.setup, step, self.words):
            for block in (block for block in card.blocks if not block.folded):
                for one in in_force(self.setup, block.asks, self.words):
                    if one.question not in self.passed and not self._in_words(one):
                        yield card, block, one

    def _in_words(self, one: Ask) -> str:
        present = shown(self.setup, one.question, self.words.language)
        return ", ".join(one.choices.get(value, value) for value in present.split("\n"))

    def _ask(self, one: Ask) -> None:
        self.passed.add(one.question)
        present = shown(self.setup, one.question, self.words.language)
        _tell(f"\n{one.label} ({one.hint})" if one.hint else f"\n{one.label}")
        while True:
            if one.choices:
                self._list(one.choices)
                text = "\n".join(self._pick(present.split("\n"), several=one.look == "boxes"))
            else:
                typed = _prompt(">", present)
                text = "" if typed == CLEAR else typed
            try:
                self.setup = answer(self.setup, {one.question: text}, self.words.language)
            except InputError as error:
                _tell(advice(error.problems[0], self.words.language))
            else:
                return

    def _list(self, choices: Mapping[str, str]) -> None:
        """The same choices are not printed twice running."""
        if choices != self.listed:
            for number, text in enumerate(choices.values(), 1):
                _tell(f"  {number}. {text}", "     ")
        self.listed = choices

    def _pick(self, present: list[str], *, several: bool = False) -> list[str]:
        numbered = {str(number): key for number, key in enumerate(self.listed, 1)}
        suggested = " ".join(number for number, key in numbered.items() if key in present)
        label = self.words.say("Your choices, such as 1 2:") if several else self.words.say("Your choice:")
        while True:
            numbers = re.findall(r"[^\s,;]+", _prompt(label, suggested))
            if set(numbers) <= numbered.keys() and (several or len(numbers) < 2):
                return [numbered[number] for number in dict.fromkeys(numbers)]
            _tell(self.words.say("Type a number from 1 to {n}.", n=len(numbered)))


def _tell(text: str, indent: str = "") -> None:
    for line in text.split("\n"):
        typer.echo(textwrap.fill(printable(line), shutil.get_terminal_size().columns - 1, subsequent_indent=indent))


def _prompt(question: str, default: str) -> str:
    return str(typer.prompt(question, default=default, show_default=bool(default), prompt_suffix=" ")).strip()
