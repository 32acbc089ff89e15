from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_effectsize

from benchmarks.monitoring import Programme, alarms
from scholarship_audit.award.rule import learned_rule
from scholarship_audit.findings.audit import audit_history
from scholarship_audit.intake.read import read_applicants, read_history
from scholarship_audit.monitoring.appeals import appeal_checks
from scholarship_audit.monitoring.checks import DEFAULTS, settle
from scholarship_audit.monitoring.drift import input_drift, weight_drift
from scholarship_audit.monitoring.guard import guard_history
from scholarship_audit.monitoring.past import Past
from scholarship_audit.monitoring.profile import profile_of
from scholarship_audit.monitoring.rates import _with_earlier_rounds
from scholarship_audit.policy.labels import Labels
from scholarship_audit.report.sentences import check_words
from scholarship_audit.report.sentences.check_figures import figures
from scholarship_audit.results.checks import Check
from scholarship_audit.simulate.cohort import Plan, generate
from scholarship_audit.wording.words import Words
from tests.monitoring.rounds import acts, decide, found, people, policy_with, typed
from tests.stand_ins import stand_in

POLICY = policy_with()
WITH_CONTEXT = policy_with(context={"income": {"transform": "log"}, "field": {"kind": "category"}})

ONLY_WITH_READERS_OR_FUNDS = {
    "reader_severity",
    "unspent",
    "fund_breaches",
    "money_gap",
    "fund_access",
    "restricted_funds",
}


def test_a_first_round_has_every_check_with_an_owner_and_an_action():
    document = decide(people(400, 1), POLICY)
    assert {row["check"] for row in document["monitoring"]} == set(DEFAULTS) - ONLY_WITH_READERS_OR_FUNDS
    assert all(row["owner"] and row["action"] for row in document["monitoring"])
    assert not acts(document)
    assert found(document, "review_agreement")[0]["status"] == "watch"
    assert found(document, "merit_gap")[0]["unmeasured"] == "by_construction"
    assert found(document, "input_drift")[0]["unmeasured"] == "no_baseline"


def test_the_policy_sets_thresholds_owners_and_actions():
    settings = {"rate_gap": {"threshold": 0.9, "owner": "Registrar", "action": {"en": "Call a meeting"}}}
    (gap,) = found(decide(people(1000, 1, shift=-1), policy_with(monitoring=settings)), "rate_gap")
    assert (gap["status"], gap["owner"], gap["action"]) == ("ok", "Registrar", "Call a meeting")
    (gap,) = found(decide(people(400, 1), policy_with(monitoring={"rate_gap": {"threshold": 0}})), "rate_gap")
    assert (gap["threshold"], gap["status"]) == (0, "watch")


def test_a_broken_budget_is_act_at_any_size():
    assert acts(decide(people(10, 1), policy_with(rule={"cutoff": 0}))) == {"budget"}


def test_a_large_gap_is_act_and_names_its_criterion():
    document = decide(people(1000, 1, shift=-1), POLICY)
    town, coast = document["allocation"]["groups"]
    (gap,) = found(document, "rate_gap")
    counts = coast["awarded"], coast["n"], town["awarded"], town["n"]
    assert (gap["low"], gap["high"]) == pytest.approx(confint_proportions_2indep(*counts, method="newcomb"))
    assert (acts(document), gap["subject"]) == ({"rate_gap", "impact_ratio"}, "mark")


def test_a_gap_for_those_who_stated_no_group_is_only_watched_and_their_drift_is_not():
    policy = policy_with(groups={"place": {}, "field": {}}, decided_by="committee")

    def unstated(seed, shift):
        frame = people(1500, seed, shift).replace({"coast": "Prefer not to say"})
        judged = frame["mark"] + np.random.default_rng(0).logistic(0, 2, 1500) - 6 * (frame["place"] != "town")
        return frame.assign(awarded=(judged.rank(ascending=False) <= 600) * 1)

    document = decide(unstated(2, -1), policy, [decide(unstated(1, 0), policy)])
    assert acts(document) == {"input_drift"}
    held = [check for check in typed(document).monitoring if check.excuse == "not_stated"]
    assert {check.check for check in held} == {"rate_gap", "impact_ratio", "merit_gap"}
    assert any(check.intersection for check in held)
    assert "only to be watched" in check_words.describe(held[0], Labels(policy, Words("en")))


@pytest.mark.parametrize(("rows", "status"), [(15, "too_few"), (80, "watch")])
def test_a_gap_within_chance_is_never_act(rows, status):
    (gap,) = found(decide(people(rows, 3, shift=-0.4), POLICY), "rate_gap")
    assert gap["crossed"]
    assert gap["status"] == status


def test_statuses_follow_holm_over_the_checks_that_can_act():
    p_values = [0.001, 0.009, 0.02, 0.5]
    checks = [Check("rate_gap", value=0.2, crossed=True, p_value=p) for p in p_values]
    settled = settle([*checks, replace(checks[0], excuse="context")], POLICY, 0.03)
    assert [check.p_value for check in settled[:4]] == pytest.approx(multipletests(p_values, method="holm")[1])
    assert [check.status for check in settled] == ["act", "act", "watch", "watch", "watch"]


def poorer(place):
    frame = people(2000, 2)
    return frame.assign(income=frame["income"].where(frame["place"] != place, (frame["income"] * 0.6).round()))


@pytest.mark.parametrize(
    ("place", "income", "fairness", "status"),
    [
        ("coast", {}, {}, "watch"),
        ("town", {}, {}, "act"),
        ("town", {"need": True}, {}, "watch"),
        ("coast", {"need": False}, {}, "act"),
        ("coast", {}, {"frame": "demographic_parity"}, "act"),
    ],
)
def test_an_award_for_need_may_favour_the_needier(place, income, fairness, status):
    policy = policy_with(merit={"income": {"better": "lower", **income}}, fairness=fairness)
    document = decide(poorer(place), policy)
    assert [found(document, name)[0]["status"] for name in ("rate_gap", "impact_ratio")] == [status] * 2


def test_need_does_not_excuse_what_another_criterion_does():
    frame = poorer("coast").assign(mark=people(2000, 2, shift=1)["mark"])
    merit = {"mark": {}, "income": {"better": "lower", "transform": "log"}}
    assert "rate_gap" in acts(decide(frame, policy_with(merit=merit, rule={"weights": {"mark": 1, "income": -2}})))


def test_a_committee_that_marks_a_group_down_has_a_gap_at_equal_merit():
    frame = people(800, 4)
    judged = frame["mark"] + np.random.default_rng(0).logistic(0, 2, 800) - 6 * (frame["place"] == "coast")
    frame["awarded"] = (judged.rank(ascending=False) <= 320).astype(int)
    (gap,) = found(decide(frame, policy_with(decided_by="committee")), "merit_gap")
    assert (gap["status"], gap["high"] < 0) == ("act", True)


def test_pooled_rounds_agree_with_mantel_and_haenszel():
    earlier = [decide(people(60, seed, shift=-0.7), POLICY) for seed in range(3)]
    check = Check("rate_gap", column="place", group="coast", reference="town", value=-0.2, threshold=0.05, crossed=True)
    (pooled,) = _with_earlier_rounds(check, (6, 24, 18, 36), Past(tuple(map(typed, earlier))), 0, ())
    tables = [[[g["awarded"], g["n"] - g["awarded"]] for g in one["allocation"]["groups"][::-1]] for one in earlier]
    oracle = StratifiedTable([*tables, [[6, 18], [18, 18]]])
    assert pooled.p_value == pytest.approx(oracle.test_null_odds(correction=True).pvalue)
    assert pooled.now / pooled.against == pytest.approx(oracle.riskratio_pooled)


def test_small_rounds_add_up_but_an_old_gap_is_not_this_rounds():
    earlier = [decide(people(60, seed, shift=-1), POLICY) for seed in range(3)]
    alone, pooled = found(decide(people(60, 3, shift=-0.4), POLICY, earlier), "rate_gap")
    assert (alone["status"], pooled["status"], pooled["rounds"]) == ("watch", "act", 4)
    _, pooled = found(decide(people(60, 3, shift=0.4), POLICY, earlier), "rate_gap")
    assert pooled["status"] == "watch"


def test_drift_is_found_in_the_group_that_moved():
    document = decide(people(1000, 2, shift=0.5), POLICY, [decide(people(1000, 1), POLICY)])
    shifts = {row["group"]: row for row in found(document, "input_drift")}
    assert (shifts["coast"]["status"], shifts["town"]["status"]) == ("act", "ok")
    assert shifts["coast"]["low"] < 0.5 < shifts["coast"]["high"]


def test_drift_agrees_with_scipy_and_statsmodels():
    frames = people(500, 2, shift=0.3), people(500, 1)
    now, before = (profile_of(read_applicants(frame, WITH_CONTEXT), WITH_CONTEXT) for frame in frames)
    checks = {c.subject: c for c in input_drift(now, [before], WITH_CONTEXT) if c.group == "coast"}
    one, other = (frame[frame["place"] == "coast"] for frame in frames)
    assert checks["mark"].p_value == pytest.approx(stats.ttest_ind(one["mark"], other["mark"], equal_var=False).pvalue)
    assert checks["income"].now == pytest.approx(stats.gmean(one["income"]))
    shares = [(frame["field"] == checks["field"].level).mean() for frame in (one, other)]
    assert checks["field"].value == pytest.approx(proportion_effectsize(*shares))


def test_a_column_that_spreads_out_or_goes_flat_is_caught():
    frame, earlier = people(1000, 2), [decide(people(1000, 1), POLICY)]
    wide = decide(frame.assign(mark=(70 + 2.5 * (frame["mark"] - 70)).round(2)), POLICY, earlier)
    assert [row["status"] for row in found(wide, "input_drift", measure="spread")] == ["act", "act"]
    assert "input_drift" in acts(decide(frame.assign(mark=0), POLICY, earlier))
    assert "input_drift" in acts(decide(frame.assign(mark=70), POLICY, earlier))


def test_context_cannot_move_an_award_so_it_is_only_watched():
    frame = people(1000, 2)
    changed = frame.assign(income=frame["income"] * 3, field=frame["field"].replace("arts", "law"))
    document = decide(changed, WITH_CONTEXT, [decide(people(1000, 1), WITH_CONTEXT)])
    assert not acts(document)
    assert {row["status"] for row in found(document, "input_drift", subject="income")} == {"watch"}
    (unseen,) = found(document, "unseen_categories", subject="field")
    assert (unseen["status"], unseen["level"]) == ("watch", "law")


def test_a_renamed_group_is_unseen_but_a_respelt_one_is_not():
    frame, earlier = people(500, 2), [decide(people(500, 1), POLICY)]
    assert "unseen_categories" in acts(decide(frame.replace({"coast": "shore"}), POLICY, earlier))
    assert not acts(decide(frame.replace({"coast": "COAST"}), POLICY, earlier))


def test_the_profile_gives_no_individual_away():
    frame = people(200, 1)
    frame.loc[0, ["place", "field", "mark"]] = ["island", "falconry", 91.37]
    profile = decide(frame, WITH_CONTEXT)["profile"]
    assert "falconry" not in str(profile)
    assert all(row["group"] != "island" for row in profile["spreads"] + profile["mixes"])


def test_row_order_changes_no_check():
    frame, earlier = people(300, 2, shift=0.4), [decide(people(300, 1), WITH_CONTEXT)]
    assert decide(frame, WITH_CONTEXT, earlier) == decide(frame.sample(frac=1, random_state=0), WITH_CONTEXT, earlier)


def test_weight_drift_needs_new_decisions_by_people():
    first = generate(3000, seed=1)
    policy = first.policy

    def fitted(frame):
        history, guard = guard_history(read_history(frame, policy), policy, Past())
        return audit_history(history, policy, proxies=False).audit, guard

    audit, guard = fitted(first.frame)
    rule = learned_rule(policy, audit.terms)
    past = Past((stand_in({"allocation": {"rule": rule}, "audit": audit, "guard": guard}),))

    def drift(*fit):
        return settle(weight_drift(replace(rule, origin="adopted"), *fit, policy, past), policy, 0.025)

    assert drift(None, None)[0].unmeasured == "no_new_decisions"
    assert drift(*fitted(first.frame[::-1]))[0].unmeasured == "no_new_decisions"
    assert [
        c.status for c in drift(*fitted(pd.concat([first.frame, generate(1000, seed=2, first_id=4000).frame])))
    ] == ["ok"]
    (moved,) = drift(*fitted(generate(3000, seed=3, plan=Plan(hours_worked=0.5)).frame))
    assert (moved.subject, moved.status) == ("hours_worked", "act")


@pytest.mark.parametrize(
    ("coast", "town", "status"), [(1, 0, "too_few"), (8, 4, "watch"), (20, 1, "act"), (6, 9, "ok")]
)
def test_upheld_appeals_are_compared_per_refusal(coast, town, status):
    allocation = typed(decide(people(600, 1), POLICY)).allocation
    (check,) = appeal_checks(allocation, {("place", "coast"): coast, ("place", "town"): town}, POLICY)
    assert check.status == status


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_check_of_an_awkward_round_can_be_worded(language):
    policy = policy_with(groups={"place": {}, "field": {}}, context={"income": {"transform": "log"}})
    frame, labels = people(900, 2, shift=-1), Labels(policy, Words(language))
    earlier = [decide(people(100, 1), policy)]
    for one in (frame, frame.assign(mark=3), frame.head(3), frame.assign(place="town"), frame.replace({"arts": "law"})):
        for check in typed(decide(one, policy, earlier)).monitoring:
            texts = [check_words.describe(check, labels), figures(check, labels).accepted]
            assert all(text and "None" not in text and "{" not in text for text in texts)


@pytest.mark.parametrize(("programme", "rows"), [(Programme(), 150), (Programme(rate=0.1, skewed=True), 60)])
def test_false_alarms_are_rare(programme, rows):
    assert alarms(programme, rows, 100)["any"] <= 0.05


def test_half_a_standard_deviation_in_one_group_is_caught():
    assert alarms(Programme(), 1000, 20, shift=-0.5)["input_drift"] >= 0.95


def test_ticked_boxes_in_another_order_are_the_same_level_next_year():
    def checks(place, field):
        first = people(100, 1).replace({"coast": "coast;isle", "arts": "arts;law"})
        second = people(100, 2).replace({"coast": place, "arts": field})
        rows = decide(second, WITH_CONTEXT, [decide(first, WITH_CONTEXT, name="before")])["monitoring"]
        return [(row["check"], row["status"], row["rounds"], row["value"], row["p_value"]) for row in rows]

    assert checks("isle;coast", "law;arts") == checks("coast;isle", "arts;law")
