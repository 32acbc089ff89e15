"""Synthetic foundations whose committees are no formula, and whose donors' conditions go with a group.

Rural applicants mostly attend schools and study fields that few donors name, and have lower grades. None of the
product's code chooses a winner here.
"""

import numpy as np
import pandas as pd

from scholarship_audit.policy.load import parse_policy

WATCHED = "Rural"
SCHOOLS = np.array([f"{name} High" for name in ("Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Gum", "Hazel")])
FIELDS = np.array(["Law", "Medicine", "Music", "Teaching", "Trades", "Farming"])
# How each committee works. All are blind to the groups unless a bias is planted.
COMMITTEES = {
    "one opinion": "one opinion of each file, which prizes excellent grades or great need; largest funds first",
    "panels": "a panel for each fund with its own weights and whims; any order; empty places; amounts go with grades",
    "spreading": "nobody gets a second award; narrowest funds first",
    "strict": "the policy's score to the letter, but in the sheet's order",
    "apart": "as panels, with whole amounts, but no school has both rural and town applicants",
    "restricted first": "as one opinion, with one award each; a fifth of the funds are for the group, and go first",
    "restricted last": "the same, and they go last",
}
BIASES = ("fair", "rates", "money", "steering")
MAX_MONEY = 6000

POLICY = """
name = "Synthetic foundation"
decided_by = "{decided_by}"
applicants = {{ id = "id" }}
contact.email = "office@example.org"
[groups.home]
reference = "Town"
[groups.gender]
reference = "Man"
[merit.grade]
[merit.need]
[rule.weights]
grade = 1
need = 1
[funds]
name = "Fund"
amount = "Amount"
awards = "Awards"
basis = "Basis"
conditions = ["school", "field", "grade", "home"]
max_money = {max_money}
max_awards = {max_awards}
known = {known}
"""


def fund_policy(committee="one opinion", decided_by="committee", more=""):
    known = [*SCHOOLS.tolist(), *FIELDS.tolist()]
    text = POLICY.format(decided_by=decided_by, max_money=MAX_MONEY, max_awards=_most_awards(committee), known=known)
    return parse_policy(text + more)


def _most_awards(committee):
    return 1 if committee.startswith("restricted") else 3


def applicants_of(people, rng, grade_gap=3):
    rural = rng.random(people) < 0.35

    def leaning(names):
        """Rural applicants lean to the end of the list, the others to its start."""
        odds = np.linspace(1.0, -1.0, len(names)) * np.where(rural, -1, 1)[:, None]
        return names[np.argmax(odds + rng.gumbel(size=odds.shape), axis=1)]

    return pd.DataFrame(
        {
            "id": [f"A{number:05}" for number in range(people)],
            "home": np.where(rural, WATCHED, "Town"),
            "gender": rng.choice(["Woman", "Man"], people),
            "school": leaning(SCHOOLS),
            "field": leaning(FIELDS),
            "grade": np.clip(rng.normal(78 - grade_gap * rural, 7), 50, 100).round(1),
            "need": rng.integers(0, 11, people),
        }
    )


def sheet_of(people, rng, restricted=False, funds=45):
    """Donors mostly name the start of each list. The places grow with the applicants."""

    def sometimes(names, share):
        liking = np.exp(np.linspace(1.2, -1.2, len(names)))
        return np.where(rng.random(funds) < share, rng.choice(names, funds, p=liking / liking.sum()), "")

    for_the_group = restricted & (np.arange(funds) % 5 == 0)
    return pd.DataFrame(
        {
            "Fund": [f"Fund {number:03}" for number in range(funds)],
            "Amount": rng.choice([500, 1000, 1000, 2500, 5000], funds),
            "Awards": np.ceil(rng.choice([1, 2, 3, 4, 10], funds) * people / 600 * 45 / funds).astype(int),
            "school": np.where(for_the_group, "", sometimes(SCHOOLS, 0.6)),
            "field": sometimes(FIELDS, 0.45),
            "grade": np.where(rng.random(funds) < 0.25, ">= 80", ""),
            "home": np.where(for_the_group, WATCHED, ""),
            "Basis": np.where(for_the_group, "Deed of gift, clause 2", ""),
        }
    )


def _eligible(applicants, fund):
    met = np.ones(len(applicants), dtype=bool) if not fund["grade"] else applicants["grade"] >= 80
    for column in ("school", "field", "home"):
        met = met & (applicants[column] == fund[column] if fund[column] else True)
    return np.asarray(met)


def _in_order(committee, funds, eligible, rng):
    keys = {
        "panels": lambda fund: rng.random(),
        "apart": lambda fund: rng.random(),
        "spreading": lambda fund: eligible[fund["Fund"]].sum(),
        "strict": lambda fund: 0,
        "restricted first": lambda fund: (not fund["home"], -fund["Amount"]),
        "restricted last": lambda fund: (bool(fund["home"]), -fund["Amount"]),
    }
    return sorted(funds, key=keys.get(committee, lambda fund: -fund["Amount"]))


def choose(applicants, sheet, committee, bias, rng):
    """The committee's awards.

    A bias in "rates" takes 1.2 standard deviations of the grades off its opinion of rural files. One in "money" changes
    no winner, and pays rural winners 30% less. "steering" takes 2 off, but only for the funds of $2,500 or more.
    """
    people = len(applicants)
    grade = (applicants["grade"].to_numpy() - 77) / 7
    need = (applicants["need"].to_numpy() - 5) / 3.2
    rural = (applicants["home"] == WATCHED).to_numpy()
    shared = np.maximum(grade, need - 0.3) + 0.4 * grade + 0.6 * rng.standard_t(5, people)
    funds = sheet.to_dict("records")
    eligible = {fund["Fund"]: _eligible(applicants, fund) for fund in funds}
    most = 1 if committee == "spreading" else _most_awards(committee)
    held = np.zeros(people)
    money = np.zeros(people)
    rows = []
    for fund in _in_order(committee, funds, eligible, rng):
        opinion = shared
        places = fund["Awards"]
        if committee in ("panels", "apart"):
            weight = rng.random()
            opinion = 1.4 * (weight * grade + (1 - weight) * need) + rng.gumbel(0, 0.6, people)
            places = rng.binomial(places, 0.9)
        elif committee == "strict":
            opinion = grade + need * 3.2 / 7 + 1e-6 * rng.random(people)
        opinion = opinion - rural * (1.2 * (bias == "rates") + 2 * (bias == "steering" and fund["Amount"] >= 2500))
        line = np.flatnonzero(eligible[fund["Fund"]] & (held < most) & (money + fund["Amount"] <= MAX_MONEY))
        chosen = line[np.argsort(-opinion[line])[:places]]
        held[chosen] += 1
        money[chosen] += fund["Amount"]
        paid = fund["Amount"] * np.where(rural[chosen] & (bias == "money"), 0.7, 1)
        if committee == "panels":
            paid = (paid * np.clip(0.8 + 0.1 * grade[chosen] + rng.normal(0, 0.1, len(chosen)), 0.5, 1)).round(-1)
        rows += zip(applicants["id"].to_numpy()[chosen], [fund["Fund"]] * len(chosen), paid, strict=True)
    return pd.DataFrame(rows, columns=["id", "Fund", "Amount"])


def foundation(people, seed, committee="one opinion", bias="fair", grade_gap=3):
    """The applicants, the funds sheet and the committee's awards."""
    rng = np.random.default_rng([people, seed])
    applicants = applicants_of(people, rng, grade_gap)
    if committee == "apart":
        rural = applicants["home"] == WATCHED
        applicants["school"] = np.where(rural, rng.choice(SCHOOLS[5:], people), rng.choice(SCHOOLS[:5], people))
    sheet = sheet_of(people, rng, committee.startswith("restricted"))
    return applicants, sheet, choose(applicants, sheet, committee, bias, rng)
