"""A drift check at act names its files, to those who may see personal data and to nobody else."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from scholarship_audit.monitoring.to_verify import files_to_verify
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.purge import purge
from scholarship_audit.workflows.round import run_round
from scholarship_audit.workflows.to_verify import to_verify
from tests.monitoring.rounds import acts, decide, people, policy_with, typed

WEIGHTS = {"weights": {"mark": 1, "hours": "0.5"}}
POLICY = policy_with(merit={"mark": {}, "hours": {}}, rule=WEIGHTS)


def working(rows, seed):
    """Hours are skewed, as real ones are."""
    return people(rows, seed).assign(hours=np.random.default_rng([seed, 1]).gamma(5, 2.2, rows).round())


def with_false_claims(frame, n=25):
    weakest = frame["mark"].nsmallest(4 * n).index[::4]
    return frame.assign(hours=frame["hours"].mask(frame.index.isin(weakest), 70)), set(frame["id"][weakest])


def listed(frame, earlier, policy=POLICY):
    """The ids to verify, and the checks at act. Everybody counts as a winner."""
    document = decide(frame, policy, [decide(earlier, policy)])
    status = pd.Series("awarded", frame.index)
    found = files_to_verify(typed(document).monitoring, status, frame, frame[list(policy.groups)], policy)
    return frame["id"][found["row"]].tolist(), acts(document)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rows", [300, 1000])
def test_false_claims_head_the_list_with_few_others(rows, seed):
    frame, planted = with_false_claims(working(rows, seed))
    ids, _ = listed(frame, working(rows, seed + 50))
    assert set(ids[:25]) == planted
    assert len(ids) <= 25 + rows // 50


def test_a_clean_round_lists_nobody():
    assert [listed(working(400, seed), working(400, seed + 50))[0] for seed in range(6)] == [[]] * 6


def test_values_that_fell_are_listed_too():
    frame = working(400, 1)
    lost = frame.index % 10 == 0
    ids, _ = listed(frame.assign(mark=frame["mark"].mask(lost, 40)), working(400, 2))
    assert set(ids[:40]) == set(frame["id"][lost])


def test_a_shift_with_no_outlier_lists_the_top_of_its_own_group():
    frame = working(1000, 1).assign(mark=people(1000, 1, shift=0.6)["mark"])
    ids, _ = listed(frame, working(1000, 2))
    coast = frame[frame["place"] == "coast"].set_index("id")["mark"]
    own = [one for one in ids if one in coast]
    assert len(ids) - len(own) <= 2 and 40 < len(own) < 160
    assert coast[own].min() >= coast.drop(own).max()


def test_a_column_filled_with_its_average_lists_nobody():
    earlier = working(400, 2)
    ids, flagged = listed(working(400, 1).assign(hours=11), earlier)
    assert (ids, "input_drift" in flagged) == ([], True)


def test_a_level_that_became_common_lists_those_who_hold_it():
    policy = policy_with(
        merit={"mark": {}, "carer": {"points": {"no": 0, "yes": 1}}}, rule={"weights": {"mark": 1, "carer": 5}}
    )
    earlier, frame = (people(500, n).assign(carer=np.where(np.arange(500) % n, "no", "yes")) for n in (11, 2))
    assert set(listed(frame, earlier, policy)[0]) == set(frame["id"][frame["carer"] == "yes"])


def test_the_workbook_and_the_record_list_them_and_nothing_that_outlives_a_purge_does(home, clock, pdf_text):
    run_round(working(400, 2), policy=POLICY, round_name="r1", home=home)
    finalize("r1", home=home, by="Chair", reason="Discussed")
    assert to_verify(home, "r1") is None
    assert "To verify" not in pd.ExcelFile(home / "r1" / "awards.xlsx", engine="openpyxl").sheet_names

    frame, planted = with_false_claims(working(400, 1))
    run_round(frame.sample(frac=1, random_state=0), policy=POLICY, round_name="r2", home=home)
    sheet = pd.read_excel(
        io.BytesIO((home / "r2" / "awards.xlsx").read_bytes()), "To verify", header=3, engine="openpyxl"
    )
    top = sheet[:25]
    assert set(top["Id"]) == planted and set(top["Value"]) == {70} and set(top["Decision"]) == {"Awarded"}
    assert [claim.decision.id for claim in to_verify(home, "r2").claims] == sheet["Id"].tolist()
    report = pdf_text((home / "r2" / "report.pdf").read_bytes())
    assert "Verify the files listed under “To verify”" in report
    kept = report + json.dumps(json.loads((home / "r2" / "results.json").read_text("utf-8")))
    assert not [one for one in sheet["Id"] if one in kept]

    finalize("r2", home=home, by="Chair", reason="Discussed")
    clock("2040-01-31")
    purge("r2", home=home, by="Secretary")
    assert to_verify(home, "r2") is None
