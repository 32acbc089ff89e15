"""Time a round of many funds, on an otherwise idle machine. The first job needs `pip install matching`.

python -m benchmarks.funds [matching] [rounds]     (both by default)
"""

import compileall
import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed import COMMAND, ROOT, once, timed
from scholarship_audit.award.fund import TERMS, Fund
from scholarship_audit.award.funded import give_funds
from scholarship_audit.award.rule import declared_rule
from scholarship_audit.intake.read import Attached, read_applicants
from scholarship_audit.policy.load import parse_policy

POLICY = """
name = "Synthetic foundation"
applicants = { id = "id", name = "name" }
contact.email = "office@example.org"
[groups.gender]
[merit.score]
[funds]
name = "Fund"
amount = "Amount"
awards = "Awards"
conditions = ["school", "field", "gpa", "income"]
"""
FIELDS = ["Nursing", "Law", "Music", "Trades", "Teaching", "Forestry"]


def foundation(people, funds, seed=7):
    """About half of the funds ask about each column, so some find nobody and leave money unspent."""
    rng = np.random.default_rng(seed)
    schools = [f"School {number}" for number in range(people // 75)]
    applicants = {
        "id": [f"A{number:06}" for number in range(people)],
        "name": [f"Applicant {number:06}" for number in range(people)],
        "gender": rng.choice(["Woman", "Man"], people),
        "score": rng.permutation(people) / 100,
        "school": rng.choice(schools, people),
        "field": rng.choice(FIELDS, people),
        "gpa": rng.uniform(2.4, 4, people).round(2),
        "income": rng.lognormal(11, 0.5, people).round(),
    }

    def sometimes(values):
        return np.where(rng.random(funds) < 0.5, rng.choice(values, funds), "")

    sheet = {
        "Fund": [f"Fund {number:04}" for number in range(funds)],
        "Amount": rng.choice([500, 750, 1000, 2500, 5000], funds),
        "Awards": rng.choice([1, 2, 3, 8], funds),
        "school": sometimes(schools),
        "field": sometimes([*FIELDS, "Law; Music"]),
        "gpa": sometimes([">= 3", "3.25+", ">= 3.5"]),
        "income": sometimes([f"<= {thousands}000" for thousands in range(40, 100, 5)]),
    }
    return pd.DataFrame(applicants), pd.DataFrame(sheet)


def against_matching():
    """With one award each, the rule gives the stable matching that is best for applicants."""
    from matching.games import HospitalResident

    applicants, sheet = foundation(3000, 150)
    policy = parse_policy(POLICY + "max_awards = 1")
    cohort = read_applicants(applicants, policy, Attached(funds=sheet))
    general = Fund.of(policy, declared_rule(policy), TERMS)
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        funded = give_funds(cohort, general, policy, policy.funds, "round")
        seconds.append(time.perf_counter() - start)
    ids = cohort.facts["id"].tolist()
    lines = {fund.name: [ids[who] for who in funded.candidates.line(fund)] for fund in funded.funds}
    lines = {name: line for name, line in lines.items() if line}
    wishes = {}
    for name, line in lines.items():
        for who in line:
            wishes.setdefault(who, []).append(name)
    places = {terms.name: terms.awards for terms in funded.terms if terms.name in lines}
    sys.setrecursionlimit(100_000)
    start = time.perf_counter()
    solved = HospitalResident.create_from_dictionaries(wishes, lines, places).solve(optimal="resident")
    theirs = time.perf_counter() - start
    won = funded.offers[funded.offers["status"] == "awarded"]
    pairs = {(person.name, fund.name) for fund, people in solved.items() for person in people}
    assert pairs == set(zip(won["id"], won["fund"], strict=True))
    ours = statistics.median(seconds)
    print(
        f"3,000 x 150: {ours:.3f} s, matching {theirs:.1f} s: {theirs / ours:.0f} times; the same {len(pairs)} awards"
    )


def rounds():
    Path("policy.toml").write_text(POLICY + "max_awards = 3\nmax_money = 6000")
    for people, funds in ((2000, 100), (20_000, 1000)):
        for name, table in zip(("applicants.csv", "funds.csv"), foundation(people, funds), strict=True):
            table.to_csv(name, index=False)
        home = ("--home", f"home-{people}")
        run = [COMMAND, "run", "applicants.csv", "--funds", "funds.csv", "--policy", "policy.toml", "--round", "1"]
        seconds, memory = timed([*run, *home])
        once([COMMAND, "finalize", "--round", "1", "--by", "Chair", "--reason", "A timing", *home])
        offers = pd.read_csv(f"home-{people}/1/offers.csv")
        winner = offers.loc[offers["status"] == "awarded", "id"].iloc[0]
        explain = [COMMAND, "explain", "A000100", *home]
        # In turn, since a machine's speed drifts.
        jobs = (explain, [*explain, "--set", "score=19.5"], [sys.executable, "-c", "import pandas"])
        turns = [[once(job)[0] for job in jobs] for _ in range(9)]
        look_up, tried, yardstick = map(statistics.median, zip(*turns, strict=True))
        decline = once([COMMAND, "decline", winner, "--yes", *home])[0]
        print(f"{people:,} x {funds:,}: run {seconds:.1f} s, {memory:.0f} MB; explain {look_up:.2f} s;", end=" ")
        print(f"with a value tried {tried:.2f} s; decline {decline:.2f} s; import pandas {yardstick:.2f} s")


if __name__ == "__main__":
    jobs = {"matching": against_matching, "rounds": rounds}
    compileall.compile_dir(ROOT / "scholarship_audit", quiet=1)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for job in sys.argv[1:] or jobs:
            jobs[job]()
