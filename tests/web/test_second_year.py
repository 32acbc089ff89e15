"""Set-up in Chromium, with the files and slips that once sent a need-based bursary to the wrong people."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from scholarship_audit.setup.finish import policy_of
from scholarship_audit.workflows.browse import view_round
from scholarship_audit.workflows.finalize import finalize
from scholarship_audit.workflows.round import run_round
from tests.web.browsing import accessible
from tests.web.visiting import ROOT, SAMPLES

NEED = """
name = "Bursary"
jurisdiction = "none"
[applicants]
id = "Id"
[merit."Family income"]
label = "Income"
better = "lower"
cap = 15000
range = [0, 200000]
[eligibility.GPA]
min = 2.5
[budget]
pool = "Programme"
places = { Arts = 2, Nursing = 3 }
amount = 1000
"""


def applicants(seed, n=40):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "Id": [f"S{seed}-{i:02}" for i in range(n)],
            "Family income": random.permutation(n) * 1900 + 16_000 + seed,
            "GPA": random.integers(200, 400, n) / 100,
            "Programme": ["Arts", "Nursing"] * (n // 2),
        }
    )


def neediest(frame):
    ranked = frame[frame["GPA"] >= 2.5].sort_values("Family income")
    return {*ranked[ranked["Programme"] == "Arts"]["Id"][:2], *ranked[ranked["Programme"] == "Nursing"]["Id"][:3]}


def saved(path, frame=None, **sheets):
    if frame is not None:
        frame.to_csv(path, index=False)
        return path
    with pd.ExcelWriter(path, engine="xlsxwriter") as book:
        for name, one in sheets.items():
            one.to_excel(book, sheet_name=name, index=False)
    return path


class Desk:
    def __init__(self, page, server):
        self.page, self.server, self.main = page, server, page.locator("main")

    def upload(self, path, history=None):
        self.page.goto(self.server.link + "new")
        self.page.locator("[name=applicants]").set_input_files(path)
        if history:
            self.page.locator("[name=history]").set_input_files(history)
        return self.press("Continue")

    def upload_again(self, path):
        self.page.goto(self.server.link + "new")
        self.page.locator("[name=applicants]").set_input_files(path)
        return self.press("Read the files again")

    def press(self, name):
        with self.page.expect_navigation():
            self.main.get_by_role("button", name=name).click()
        return self

    def field(self, label, within=None):
        scope = self.page.get_by_role("group", name=within).first if within else self.page
        return scope.get_by_label(label).filter(visible=True).first

    def give(self, answers, within=None):
        for label, text in answers.items():
            field = self.field(label, within)
            if text is True:
                field.check()
            elif field.evaluate("e => e.tagName") == "SELECT":
                field.select_option(text)
            else:
                field.fill(text)
        return self

    def fact(self, name, better):
        return self.give({"Which is better?": better, "Is it a fact": "no"}, name)

    def budget(self, answers=()):
        usual = {"Name of the programme": "Bursary", "The rule:": True, "A fixed number": True}
        self.page.locator("[type=radio][value=none][name*=jurisdiction]").check()
        return self.give(usual | {"Number of awards": "3", "Amounts are not recorded": True} | dict(answers))

    @property
    def winners(self):
        return set(self.page.locator("#people tbody:has-text('winners') td:nth-child(2)").all_inner_texts())

    @property
    def policy(self):
        return policy_of(self.server.desk.setup)


@pytest.fixture
def first_year(opened):
    return Desk(*opened())


@pytest.fixture
def second_year(opened, tmp_path):
    (tmp_path / "need.toml").write_text(NEED)
    last = saved(tmp_path / "2026.csv", applicants(1))
    run_round(last, policy=tmp_path / "need.toml", round_name="2026", home=tmp_path / "home")
    finalize("2026", home=tmp_path / "home", by="Chair", reason="Discussed")
    return Desk(*opened())


def test_renamed_columns_keep_their_whole_rule(second_year, tmp_path):
    desk, frame = second_year, applicants(2)
    renamed = frame.rename(columns={"Family income": "Household income", "GPA": "Cumulative GPA"})
    desk.upload(saved(tmp_path / "2027.csv", renamed))
    accessible(desk.page)
    desk.give({"“Family income” is not in": "Household income", "“GPA” is not in": "Cumulative GPA"})
    desk.press("Continue").press("Continue").press("Continue").press("Continue")
    accessible(desk.page)
    assert desk.winners == neediest(frame)
    expect(desk.main).to_contain_text("The rule, the conditions and the budget are the same.")
    income = desk.policy.merit["Family income"]
    assert (income.better, income.cap, income.label) == ("lower", 15000, "Income")
    assert desk.policy.headings == {"Family income": ("Household income",), "GPA": ("Cumulative GPA",)}

    desk.page.goto(desk.server.link + "new/criteria")
    desk.give({"Which is better?": "higher"}).press("Check and run")
    expect(desk.main).to_contain_text("No longer: The lower “Income”, the better.")
    expect(desk.page.locator(".callout")).to_contain_text("More “Income” earns more points")


def test_likely_sheets_are_asked_about_and_read_together(second_year, tmp_path):
    desk, autumn, winter = second_year, applicants(2), applicants(3, 32)
    desk.upload(saved(tmp_path / "all.xlsx", Old=applicants(1), Autumn=autumn, Winter=winter)).press("Continue")
    expect(desk.main).to_contain_text("Which sheets?")
    expect(desk.press("Continue").main).to_contain_text("This question is still open.")
    accessible(desk.page)
    desk.give({"Old: 40 rows": True}).press("Check and run")
    expect(desk.main).to_contain_text("holds the applicants of round 2026, which is already sealed")
    desk.main.get_by_role("link", name="This round’s applicants").click()
    desk.field("Old: 40 rows").uncheck()
    desk.give({"Autumn: 40 rows": True, "Winter: 32 rows": True}).press("Check and run")
    expect(desk.main).to_contain_text("of 72 applicants")
    assert desk.winners == neediest(pd.concat([autumn, winter]))


def test_a_file_that_was_sealed_runs_only_with_a_tick(second_year, tmp_path):
    desk = second_year.upload(tmp_path / "2026.csv").press("Check and run")
    expect(desk.main).to_contain_text("These are the applicants of round 2026")
    desk.field("meant to have another round").evaluate("e => e.required = false")
    expect(desk.press("Run the round").main).to_contain_text("Tick the box")
    assert desk.server.desk.run is None


def test_shares_count_as_the_committee_means_them(first_year, tmp_path):
    desk, frame = first_year, applicants(2)[["Id", "Family income"]].assign(Dependants=[0, 1, 2, 3, 4] * 8)
    desk.upload(saved(tmp_path / "a.csv", frame)).give({"Family income": "merit", "Dependants": "merit"})
    desk.press("Continue")
    assert [desk.field(label).input_value() for label in ("Which is better?", "Is it a fact")] == ["", ""]
    desk.fact("Family income", "lower").fact("Dependants", "higher").give({"As shares of 100": True})
    desk.give({"Family income: share": "60", "Dependants: share": "30"})
    accessible(desk.page)
    desk.press("Continue").budget().press("Continue")
    expect(desk.main).to_contain_text("The shares add up to 90")
    desk.main.get_by_role("link", name="Go to").click()
    expect(desk.field("Family income: share")).to_be_focused()
    desk.give({"Dependants: share": "40"}).press("Check and run")
    top, bottom = map(float, desk.policy.merit["Family income"].scale)
    score = 60 * (top - frame["Family income"]) / (top - bottom) + 10 * frame["Dependants"]
    assert desk.winners == set(frame["Id"][score.nlargest(3).index])
    scores = desk.page.locator("#people td:last-child").all_inner_texts()
    assert all(0 <= float(text) <= 100 for text in scores)


def test_numbers_that_could_be_misread_are_not_guessed_and_language_keeps_what_was_typed(first_year, tmp_path):
    desk = first_year.upload(saved(tmp_path / "a.csv", applicants(2)))
    desk.give({"Family income": "merit", "GPA": "aside", "Programme": "unused"}).press("Continue")
    desk.fact("Family income", "lower").give({"At least": "4.5"}, "GPA").press("Continue")
    desk.budget({"A share of the eligible": True, "Share, in per cent": "0.25", "The same amount": True})
    desk.page.get_by_role("textbox", name="Amount", exact=True).fill("2.500")
    desk.press("Continue")
    expect(desk.page.locator(".notice.bad")).to_contain_text("could mean 25% or 0.25%")
    desk.give({"Share, in per cent": "25"})
    with desk.page.expect_navigation():
        desk.page.get_by_role("link", name="Français").click()
    expect(desk.field("Nom du programme")).to_have_value("Bursary")
    with desk.page.expect_navigation():
        desk.page.get_by_role("link", name="English").click()
    expect(desk.press("Continue").main).to_contain_text("Every applicant is withdrawn or ineligible")
    expect(desk.main.get_by_role("button", name="Run the round")).to_have_count(0)

    desk.main.get_by_text("Every setting").click()
    text = desk.page.locator("textarea")
    text.fill(text.input_value().replace("min = 4.5", "min = 2.5"))
    with desk.page.expect_download() as download:
        desk.main.get_by_role("button", name="Download the policy").click()
    written = tomllib.loads(download.value.path().read_text("utf-8"))
    assert (written["eligibility"]["GPA"]["min"], written["budget"]) == (2.5, {"rate": 0.25, "amount": 2500})


def test_bad_cells_are_named_and_shape_no_guess(first_year, tmp_path):
    desk, frame = first_year, applicants(2, 20).drop(columns="Programme")
    bad = frame.astype({"Family income": object})
    bad.loc[[1, 4, 7, 9, 15], "Family income"] = ["see letter", "about forty", "low", "tbc", "retired"]
    bad.loc[3, "GPA"] = 8.5
    desk.upload(saved(tmp_path / "a.csv", bad)).give({"Family income": "merit", "GPA": "merit"}).press("Continue")
    desk.fact("Family income", "lower").fact("GPA", "higher").give({"As shares of 100": True})
    desk.give({"Family income: share": "50", "GPA: share": "50"}).press("Continue").budget().press("Continue")
    assert sorted(desk.page.locator(".sheet mark").all_inner_texts()) == sorted(
        ["see letter", "about forty", "low", "tbc", "retired", "8.5"]
    )
    desk.page.locator("[name=applicants]").set_input_files(saved(tmp_path / "b.csv", frame))
    expect(desk.press("Read the files again").main).to_contain_text("is ready to run")


def test_a_code_is_a_pool_with_its_own_money_and_brackets_are_in_order(first_year, tmp_path):
    brackets = ["$60,000 or more", "Under $20,000", "$40,000 to $59,999", "$20,000 to $39,999"]
    frame = pd.DataFrame({"Id": [f"A{i:02}" for i in range(24)], "Income": brackets * 6, "Campus": [10, 20, 30] * 8})
    desk = first_year.upload(saved(tmp_path / "a.csv", frame)).give({"Income": "merit", "Campus": "aside"})
    desk.press("Continue").fact("Income", "lower").press("Continue")
    desk.budget({"Places or money for each value": True, "The same amount": True})
    desk.page.get_by_role("textbox", name="Amount", exact=True).fill("500")
    for field, money in zip(desk.page.locator("[name*=pool_money]").all(), ("1000", "1000", "1000"), strict=True):
        field.fill(money)
    accessible(desk.page)
    assert desk.press("Continue").winners == set(frame["Id"][frame["Income"] == "Under $20,000"])


def test_twins_a_year_and_returning_applicants_are_asked_about(first_year, tmp_path):
    genders = ["Female"] * 5 + ["Male"] * 4 + ["F"]
    frame = applicants(2)[["Id", "GPA"]].assign(Gender=genders * 4)
    past = pd.concat([frame.assign(Filed=year, Decision=["yes", "no"] * 20) for year in (2025, 2026)])
    history = saved(tmp_path / "past.csv", past)
    desk = first_year.upload(saved(tmp_path / "a.csv", frame), history)
    desk.give({"Yes": True}, "Is “Filed” the year").give({"Yes": True}, "Some values of “Id” come back")
    desk.give({"GPA": "merit"}).press("Continue").fact("GPA", "higher").give({"Is “F” the same as “Female”?": "yes"})
    expect(desk.press("Continue").budget().press("Continue").main).to_contain_text("is ready to run")
    assert (desk.policy.applicants.round, desk.policy.applicants.person) == ("Filed", "Id")
    assert set(desk.policy.groups["Gender"].members["Female"]) == {"F", "Female"}


def test_guesses_are_made_again_for_another_file_and_blank_points_are_0(first_year, tmp_path):
    frame = applicants(2)[["Id", "GPA"]].assign(Housing=["Home", "Flat", "Hall", "Hall"] * 10)
    desk = first_year.upload(saved(tmp_path / "a.csv", frame.assign(GPA=["good", "poor"] * 20)))
    desk.give({"GPA": "merit", "Housing": "merit"}).press("Continue")
    expect(desk.field("Points for “good”")).to_be_visible()
    desk.upload_again(saved(tmp_path / "b.csv", frame)).press("Continue").fact("GPA", "higher")
    desk.give({"Points for “Flat”": "5", "Is it a fact": "no"}, "Housing").give({"As shares of 100": True})
    desk.give({"GPA: share": "10", "Housing: share": "90"}).press("Continue").budget().press("Continue")
    assert desk.policy.merit["Housing"].points == {"Flat": 5, "Hall": 0, "Home": 0}
    assert desk.winners == set(frame[frame["Housing"] == "Flat"].nlargest(3, "GPA")["Id"])


def test_weights_that_were_learned_and_sealed_still_fit_a_renamed_column(opened, tmp_path):
    files, home = SAMPLES / "excellence", tmp_path / "home"
    given = {"history": files / "history.csv", "policy": ROOT / "policies" / "excellence.toml", "home": home}
    sealed = run_round(files / "applicants.csv", round_name="2026", **given).document.allocation.rule
    finalize("2026", home=home, by="Chair", reason="Discussed", adopt_weights=True)
    frame = pd.read_csv(files / "applicants.csv", dtype=str).rename(columns={"GPA": "Cumulative GPA"})
    frame["Student ID"] = "N" + frame["Student ID"]
    desk = Desk(*opened()).upload(saved(tmp_path / "2027.csv", frame), files / "history.csv")
    desk.give({"“GPA” is not in": "Cumulative GPA"}).press("Check and run")
    expect(desk.main).to_contain_text("The rule, the conditions and the budget are the same.")
    desk.press("Run the round").page.wait_for_url("**/rounds/*/")
    assert view_round(home, None).document.allocation.rule.criteria == sealed.criteria
