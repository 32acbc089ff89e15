"""What a programme calls its columns and groups, in one language."""

from dataclasses import dataclass
from decimal import Decimal

from scholarship_audit.policy.model import Policy, Text
from scholarship_audit.policy.names import NOT_STATED, OTHER_LEVELS, fold
from scholarship_audit.wording.words import Words


@dataclass(frozen=True)
class Labels:
    policy: Policy
    words: Words

    def text(self, text: Text | None) -> str:
        """A policy's text in this language, or in the one that it was written in."""
        if not isinstance(text, dict):
            return text or ""
        return next((v for k, v in text.items() if k == self.words.language), next(iter(text.values()), ""))

    @property
    def programme(self) -> str:
        return self.text(self.policy.name)

    def column(self, name: str) -> str:
        """A column's `title`. That of ranks within panels says that its values are percentiles."""
        title = self.title(name)
        if is_percentile(name, self.policy) and "centile" not in title.lower():
            return self.words.say("{column} (percentile)", column=title)
        return title

    def title(self, name: str) -> str:
        policy = self.policy
        outcome = policy.outcome if policy.outcome and policy.outcome.column == name else None
        for section in (policy.groups.get(name), policy.columns.get(name), policy.eligibility.get(name), outcome):
            if section and section.label:
                return self.text(section.label)
        if name == "round":
            return self.words.say("Round")
        return _as_a_label(name)

    def stage(self, name: str) -> str:
        return self.text(self.policy.stages[name].label) or _as_a_label(name)

    def rule(self, name: str) -> str:
        """One of the funds' rules; without a name, the general one."""
        if not name:
            return self.words.say("General rule")
        return self.text(self.policy.rules[name].label) or _as_a_label(name)

    def group(self, column: str, name: str) -> str:
        """A group, or a level of a category."""
        if name == NOT_STATED:
            return self.words.say("Not stated")
        if name == OTHER_LEVELS:
            return self.words.say("Other")
        section = self.policy.groups.get(column)
        return self.text(section.labels.get(name) if section else None) or name

    def who(self, column: str, group: str) -> str:
        """A group's name, with its column's where the name alone ("Yes", "1") would not tell."""
        name = self.group(column, group)
        if len(name) > 3 and (len(self.policy.groups) == 1 or self._is_named_after_a_group(column, group)):
            return name
        return self.words.say("{column}: {group}", column=self.column(column), group=name)

    def _is_named_after_a_group(self, column: str, group: str) -> bool:
        """As "First generation" is, whose name would only be said twice."""
        declared = self.policy.groups[column].labels if column in self.policy.groups else ()
        names = {fold(self.group(column, one)).replace("-", " ") for one in (group, *declared)}
        return fold(self.column(column)).replace("-", " ") in names

    def money(self, amount: float | Decimal | str | None) -> str:
        return self.words.money(amount, self.policy.budget.currency)


def is_percentile(column: str, policy: Policy) -> bool:
    """Whether a column's values are percentiles, made from the ranks in the file."""
    return column in policy.merit and policy.merit[column].within is not None


def _as_a_label(name: str) -> str:
    spaced = name.replace("_", " ")
    return spaced[:1].upper() + spaced[1:]


def labels_of(policy: Policy, language: str | None = None) -> Labels:
    """In the policy's own language, unless another is given."""
    return Labels(policy, Words(language or policy.language))
