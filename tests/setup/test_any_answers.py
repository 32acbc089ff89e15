"""Whatever is answered, set-up gives a policy or names a question to go back to. It never fails by itself."""

import random
from contextlib import suppress

import pytest

from scholarship_audit.errors import InputError
from scholarship_audit.report.sentences.preview_words import outlook
from scholarship_audit.setup.answers import answer, shown
from scholarship_audit.setup.finish import finished
from scholarship_audit.setup.policy_text import policy_text
from scholarship_audit.setup.roles import entries
from scholarship_audit.setup.start import start_setup
from scholarship_audit.setup.steps import all_asked, unanswered, where_to_settle
from scholarship_audit.wording.words import Words
from scholarship_audit.workflows.preview import look_before_running
from tests.web.visiting import ROOT, SAMPLES


def any_answer(ask, draw):
    if ask.choices:
        return draw.choice(list(ask.choices))
    return draw.choice(["", "0", "1", "3", "50", "100", "2000", "-1", "Text"])


@pytest.mark.parametrize("seed", range(20, 30))
def test_any_answers_lead_to_a_round_or_to_a_question(tmp_path, seed):
    draw = random.Random(seed)
    name = draw.choice(["bursary", "foundation", "excellence"])
    words = Words(draw.choice(["en", "fr"]))
    base = draw.choice([None, ROOT / "policies" / f"{name}.toml"])
    setup = start_setup(tmp_path, SAMPLES / name / "applicants.csv", base=base)
    for turn in range(50):
        asked = draw.choice((turn > 8 and unanswered(setup, words)) or all_asked(setup, words)).ask
        with suppress(InputError):
            setup = answer(setup, {asked.question: any_answer(asked, draw)}, words.language)
        if turn % 5 == 4:
            fields = all_asked(setup, words)
            untouched = {one.ask.question: shown(setup, one.ask.question, words.language) for one in fields}
            assert answer(setup, untouched, words.language).settings == setup.settings
            assert policy_text(finished(setup), entries(setup))
            found, preview = look_before_running(setup, tmp_path, words)
            assert outlook(preview, words).parts if preview else found.faults
            assert [one for one in found.problems if not one.file and not where_to_settle(one, fields, setup)] == []
