from scholarship_audit.intake.read import read_applicants
from scholarship_audit.workflows.preview import preview_round
from tests.record.programmes import ladder, policy


def test_with_pools_the_last_winner_and_the_next_are_those_of_each_pool(tmp_path):
    settings = policy(budget={"pool": "faculty", "places": {"Arts": 1, "Law": 3}})
    applicants = read_applicants(ladder(faculty=["Arts", "Law"] * 6), settings)
    preview = preview_round(applicants, None, settings, round_name="r", home=tmp_path)
    assert [(one.pool, one.id) for one in preview.final] == [("Arts", "ID-01"), ("Law", "ID-06")]
    assert [(one.pool, one.id) for one in preview.next] == [("Arts", "ID-03"), ("Law", "ID-08")]
