"""Synthetic foundations, and the published rule followed by hand, without any of the product's code."""

import hashlib
import operator
import random
from dataclasses import dataclass
from fractions import Fraction

import pandas as pd

from scholarship_audit.policy.load import parse_policy

SCHOOLS = ["North High", "Lakeside", "Central"]
FIELDS = ["Nursing", "Law", "Music", "Trades"]
_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


@dataclass
class Foundation:
    """Scores tie often, some answers are blank, some funds rank by need, and some applicants have other aid."""

    applicants: list[dict]
    funds: list[dict]
    max_money: int | None
    max_awards: int | None

    @classmethod
    def drawn(cls, seed, people=None, funds=None):
        rng = random.Random(seed)
        applicants = [
            {
                "id": f"A{number:03}",
                "name": f"Applicant {number:04}",
                "gender": rng.choice(["Woman", "Man"]),
                "score": rng.randint(60, 75),
                "need": rng.choice([None, *range(1, 10)]),
                "school": SCHOOLS[number] if number < len(SCHOOLS) else rng.choice([*SCHOOLS * 4, None]),
                "field": FIELDS[number] if number < len(FIELDS) else rng.choice([*FIELDS * 3, "Law; Music"]),
                "gpa": rng.choice([None, *(tenths / 10 for tenths in range(24, 41))]) if number else 3.3,
                "aid": rng.choice([None, None, 0, 500, 2000]),
            }
            for number in range(people or rng.randint(5, 40))
        ]
        sheet = [
            {
                "Fund": f"Fund {number:03}",
                "Amount": rng.choice([500, 1000, 1000, 2500]),
                "Awards": rng.choice([0, 1, 1, 2, 3, 6]),
                "school": rng.choice(["", "", *SCHOOLS]),
                "field": rng.choice(["", "", "Nursing", "Law; Trades", "Music"]),
                "gpa": rng.choice(["", "", ">= 3", "> 3.5", "< 3"]),
                "Rule": rng.choice(["", "", "need"]),
            }
            for number in range(funds or rng.randint(1, 12))
        ]
        return cls(applicants, sheet, rng.choice([None, 2000, 3000, 4000]), rng.choice([None, 1, 2]))

    def policy(self, top="", more=""):
        caps = f"max_awards = {self.max_awards}\n" if self.max_awards else ""
        caps += f'max_money = {self.max_money}\noutside_aid = "aid"\n' if self.max_money else ""
        return parse_policy(f"""
            name = "Foundation"
            {top}
            applicants = {{ id = "id", name = "name" }}
            contact.email = "office@example.org"
            [groups.gender]
            [merit.score]
            range = [0, 100]
            [merit.need]
            range = [0, 10]
            [rule.weights]
            score = 1
            [rules.need]
            score = 0.5
            need = 2
            [funds]
            name = "Fund"
            amount = "Amount"
            awards = "Awards"
            rule = "Rule"
            conditions = ["school", "field", "gpa"]
            ranges.gpa = [0, 4]
            {caps}
            {more}""")

    def tables(self):
        return pd.DataFrame(self.applicants), pd.DataFrame(self.funds)

    def score(self, person, fund):
        """None where they are not eligible."""
        for column in ("school", "field"):
            if fund[column] and not set(fund[column].split("; ")) & set((person[column] or "").split("; ")):
                return None
        if fund["gpa"]:
            sign, limit = fund["gpa"].split()
            if person["gpa"] is None or not _COMPARE[sign](person["gpa"], float(limit)):
                return None
        if fund["Rule"]:
            return None if person["need"] is None else Fraction(person["score"]) / 2 + 2 * Fraction(person["need"])
        return Fraction(person["score"])

    def line(self, fund, round_name="round"):
        def place(person):
            return -self.score(person, fund), hashlib.sha256(f"0|{round_name}|{person['id']}".encode()).hexdigest()

        return sorted((person for person in self.applicants if self.score(person, fund) is not None), key=place)

    def has_room(self, person, held, amount):
        """Beside the amounts that are `held`."""
        if self.max_awards and len(held) >= self.max_awards:
            return False
        return not self.max_money or sum(held) + int(person["aid"] or 0) + amount <= self.max_money

    def order(self):
        def key(fund):
            each = Fraction(len(self.line(fund)), fund["Awards"]) if fund["Awards"] else float("inf")
            return -fund["Amount"], each, fund["Fund"]

        return sorted(self.funds, key=key)

    def by_hand(self, round_name="round", order=None):
        """Each award, as an id and a fund's name."""
        held = {person["id"]: [] for person in self.applicants}
        awards = set()
        for fund in order or self.order():
            room = [one for one in self.line(fund, round_name) if self.has_room(one, held[one["id"]], fund["Amount"])]
            for person in room[: fund["Awards"]]:
                held[person["id"]].append(fund["Amount"])
                awards.add((person["id"], fund["Fund"]))
        return awards
