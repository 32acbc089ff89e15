"""A committee that names amounts for its winners alone."""

import pytest

from scholarship_audit.workflows.offers import decline
from tests.record.programmes import ladder, sealed


@pytest.mark.parametrize("nothing", [0, None])
def test_an_alternate_with_no_amount_gets_what_was_declined(tmp_path, nothing):
    frame = ladder(won=["yes", "yes", "wait"] + ["no"] * 9, given=[2000, 1000] + [nothing] * 10)
    who = {"id": "id", "decision": "won", "alternate": ["wait"]}
    sealed(tmp_path, frame, decided_by="committee", applicants=who, budget={"money": 3000, "amount_column": "given"})
    (offer,) = decline("ID-01", home=tmp_path).offers
    assert (offer.id, offer.amount) == ("ID-03", 2000)
