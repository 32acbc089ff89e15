"""Reviews, percentiles and stages on an applicant's page."""

from scholarship_audit.workflows.explain import explain
from tests.casework.reviewed import seal, seal_reviewed, seal_staged
from tests.record.programmes import ladder

SIGNED = {"by": "Officer"}


def accept_the_claim(visit):
    visit.press("resolve", {"ruling": "corrected", **SIGNED}).agree()


def test_a_struck_and_a_new_review_go_from_the_claim_to_the_score(tmp_path, home, desk):
    seal_reviewed(tmp_path / "home", adjust="none")
    kept = [one.total for one in explain("ID-05", home=tmp_path / "home").reviews["Reading"][1:]]
    visit = desk().look_up("ID-05")
    visit.press("trial", {"try:Reading, review 1": "20", "try-strike:Reading, review 1": "yes"})
    assert "Either correct it or strike it" in visit.text
    claim = {"claim-strike:Reading, review 1": "yes", "claim:Reading, added review 4": "26"}
    visit.look_up("ID-05").press("appeal", {"grounds": "A conflict", **claim, **SIGNED})
    accept_the_claim(visit)
    assert "1 (struck)" in visit.text
    assert explain("ID-05", home=tmp_path / "home").values["Reading"] == round(float(sum(kept) + 26) / 3, 4)


def test_a_value_being_typed_gets_its_explanation_or_its_problem_and_nothing_else(tmp_path, home, desk):
    seal_reviewed(tmp_path / "home")
    visit = desk().look_up("ID-05")
    actual = visit.page.select_one("#explanation h2").text

    def typed(value):
        data = {"action": "trial", "try:Reading, review 1": value}
        return visit.open(visit.path, method="POST", data=data, headers={"Origin": visit.server.origin, "X-Live": "1"})

    assert typed("20").page.select_one("#explanation h2").text.startswith("With these values")
    assert not visit.page.form and not visit.page.select_one("#trial-problems").text.strip()
    assert "is not a number" in typed("twenty").page.select_one("#trial-problems").text
    assert visit.page.select_one("#explanation h2").text == actual


def test_a_claimed_place_comes_back_as_a_percentile(tmp_path, home, desk):
    people = ladder(8, panel="A", rank=range(1, 9))
    seal(tmp_path / "home", people, merit={"rank": {"within": "panel"}}, rule={"weights": {"rank": 1}})
    visit = desk(language="fr").look_up("ID-08")
    visit.press("appeal", {"grounds": "Erreur", "claim:rank": "2 sur 8", **SIGNED})
    accept_the_claim(visit)
    assert explain("ID-08", home=tmp_path / "home").values["rank"] == 81.25


def test_nobody_who_stopped_can_be_offered_an_award_from_their_page(tmp_path, home, desk):
    who = {"id": "id", "name": "name", "decision": "chosen"}
    seal_staged(tmp_path / "home", decided_by="committee", applicants=who, budget={"awards": 3})
    visit = desk()
    assert "Offer an award" in visit.look_up("ID-07").text
    assert "did not go beyond the stage “Interview”" in visit.look_up("ID-02").text
    assert "Offer an award" not in visit.text
