"""Each sample programme, run whole, against its rule worked out again from the raw file."""

import csv
import math
from fractions import Fraction
from pathlib import Path

import pytest

import scholarship_audit
from scholarship_audit.intake.read import Attached
from scholarship_audit.simulate.samples import sample_files
from scholarship_audit.workflows.check import check_file

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "data" / "samples"
REVIEWED = {"scores": SAMPLES / "fellowship" / "reviews.csv", "conflicts": SAMPLES / "fellowship" / "conflicts.csv"}
COMMUNITY = {"scores": SAMPLES / "community" / "reviews.csv", "funds": SAMPLES / "community" / "funds.csv"}


def run(name, **history):
    results = scholarship_audit.run(
        SAMPLES / name / "applicants.csv", policy=ROOT / "policies" / f"{name}.toml", **history
    )
    return results, results.awards.set_index("id")


def rows_of(name, delimiter=","):
    with (SAMPLES / name / "applicants.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


@pytest.mark.parametrize(("name", "content"), sample_files().items(), ids=sample_files())
def test_the_files_are_the_generators_and_have_no_problem(name, content):
    assert (SAMPLES / name).read_bytes().splitlines() == content.splitlines()
    if Path(name).stem in ("reviews", "conflicts", "funds"):
        return
    attached = {"fellowship": REVIEWED, "community": COMMUNITY}.get(Path(name).parent.name, {})
    found = check_file(SAMPLES / name, ROOT / "policies" / f"{Path(name).parent}.toml", attached=Attached(**attached))
    assert (found.problems, found.to_decide, found.kind) == ((), (), Path(name).stem)


def test_excellence_learns_the_planted_weights_and_fills_each_faculty():
    results, awards = run("excellence", history=SAMPLES / "excellence" / "history.csv")
    terms = results.terms.set_index("column")
    for column, planted in (("GPA", 5), ("Research score", 0.5), ("First generation", -1)):
        assert terms.loc[column, "low"] < planted < terms.loc[column, "high"]
    assert awards[awards["awarded"]]["pool"].value_counts().to_dict() == {"Arts": 20, "Science": 18, "Engineering": 12}
    out = {row["Student ID"] for row in rows_of("excellence") if float(row["GPA"]) < 3 or row["Status"] == "Withdrawn"}
    assert set(awards.index[awards["status"].isin(["ineligible", "withdrawn"])]) == out


def test_the_bursary_goes_to_the_neediest_until_the_money_runs_out():
    _, awards = run("bursary")
    scores, asked = {}, {}
    for row in rows_of("bursary", ";"):
        if (row["État"], row["Régime"]) == ("Complet", "Temps plein") and float(row["Moyenne"].replace(",", ".")) >= 60:
            income = max(12000, int("".join(filter(str.isdigit, row["Revenu familial"]))))
            housing = {"Chez ses parents": 0, "En résidence": 3, "En appartement": 5}[row["Logement"]]
            points = 70 * math.log2(192000 / income) / 4 + 7 * min(3, int(row["Personnes à charge"])) + 9 * housing / 5
            scores[row["No de dossier"]], asked[row["No de dossier"]] = points, int(row["Montant demandé"])
    ranked = awards.dropna(subset="rank")
    assert ranked["score"].to_dict() == pytest.approx(scores, abs=0.002) and ranked["score"].is_monotonic_decreasing
    won = int(ranked["awarded"].sum())
    spent = sum(asked[applicant] for applicant in ranked.index[:won])
    assert ranked["awarded"].iloc[:won].all() and ranked["amount"].sum() == spent
    assert spent <= 40000 < spent + asked[ranked.index[won]]


def test_the_foundations_committee_decides_and_the_rule_advises():
    _, awards = run("foundation")
    for row in rows_of("foundation"):
        decided = awards.loc[row["Application"]]
        assert decided["status"] == {"Offered": "awarded", "Not offered": "refused"}.get(
            row["Decision"], row["Decision"].lower()
        )
        if row["Decision"] != "Withdrawn":
            marks = [Fraction(row[f"Reader {i}"]) for i in (1, 2, 3) if row[f"Reader {i}"]]
            score = round(sum(marks) / len(marks), 4) + Fraction(min(200, int(row["Volunteer hours"])), 100)
            assert decided["score"] == float(score)
    assert awards["amount"].dropna().tolist() == [5000] * 2 + [2000] * 10
    assert awards["advised"].sum() == 12 and (awards["advised"] != awards["awarded"]).any()
