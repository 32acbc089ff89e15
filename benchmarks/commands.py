"""Time every command, and the Python calls, on small and large synthetic rounds of four kinds. Each is run once.

python -m benchmarks.commands [history] [readers] [stages] [funds]     (all by default)
"""

import compileall
import contextlib
import shlex
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import tomlkit

from benchmarks import funds as many_funds
from benchmarks.speed import COMMAND, POLICY, ROOT, files, once
from benchmarks.staged_committees import staged_cohort, staged_policy

BEFORE_THE_SEAL = (
    "init {applicants} --no-ask --policy drafted.toml",
    "check {applicants} {attached} --policy {policy}",
    "audit {history} --policy {policy}",
    "readers {scores} --applicants {applicants} --policy {policy}",
    "stress {history} --policy {policy}",
    "run {applicants} {attached} --policy {policy} --round r",
    "finalize --round r --by Chair --adopt-weights --reason Timing",
)
AFTER_THE_SEAL = (
    "explain {refused}",
    "explain {refused} --pdf letter.pdf",
    "stationery letters.toml --preview specimens.pdf",
    "notices --only {winner}",
    "decline {winner} --yes",
    "undo {winner} --reason Timing --yes",
    "revoke {winner} --reason Timing --yes",
    "appeal open {refused} --grounds Timing",
    "appeal resolve {refused} --outcome dismissed --by Officer --reason Timing --yes",
    "awards --out today.xlsx",
    "log",
    "export {refused} --out answer.json",
    "donors {fund!r} --out donor.pdf",
    "monitor",
    "report brief",
    "report full",
    "report compliance",
    "report public",
    "verify",
    "backup backup.sqlite",
)
IN_PYTHON = {
    "audit": "audit({history!r}, {policy!r})",
    "readers": "readers({scores!r}, applicants={applicants!r}, policy={policy!r})",
    "run": "run({applicants!r}, policy={policy!r}, **{keywords})",
}


def history(rows):
    past, new = files(rows, rows * 2 // 5)
    return {"applicants": str(new), "history": str(past), "policy": str(POLICY)}


def readers(rows):
    """Three reviews a file, and 60 files a reader."""
    rng = np.random.default_rng(rows)
    ids = np.array([f"A-{number:06}" for number in range(rows)])
    groups = {"Gender": rng.choice(["Woman", "Man"], rows), "First generation": rng.choice(["Yes", "No"], rows)}
    pd.DataFrame({"Application": ids, "Name": ids, "E-mail": "", **groups}).to_csv("applicants.csv", index=False)
    panel = rows // 20
    file = np.arange(rows).repeat(3)
    reader = np.concatenate([rng.choice(panel, 3, replace=False) for _ in range(rows)])
    level = 6 + rng.normal(size=rows)[file] + rng.normal(size=panel)[reader]
    marks = {name: rng.normal(level).round().clip(1, 10) for name in ("Project", "Record", "Service")}
    reviews = {"Application": ids[file], "Reviewer": [f"Reader {one}" for one in reader], "Status": "Complete"}
    pd.DataFrame(reviews | marks).to_csv("scores.csv", index=False)
    policy = (ROOT / "policies/fellowship.toml").read_text("utf-8").replace("awards = 40", f"awards = {rows // 5}")
    Path("policy.toml").write_text(policy, "utf-8")
    return {"applicants": "applicants.csv", "scores": "scores.csv", "policy": "policy.toml"}


def stages(rows):
    staged_cohort(rows, 1).to_csv("history.csv", index=False)
    staged_cohort(rows, 2).drop(columns="Awarded").to_csv("applicants.csv", index=False)
    policy = staged_policy(rule={"weights": {"Grade": 1, "Need": 1, "Mark": 1}})
    Path("policy.toml").write_text(tomlkit.dumps(policy.to_dict()), "utf-8")
    return {"applicants": "applicants.csv", "history": "history.csv", "policy": "policy.toml"}


def funds(rows):
    for name, table in zip(("applicants.csv", "funds.csv"), many_funds.foundation(rows, rows // 20), strict=True):
        table.to_csv(name, index=False)
    Path("policy.toml").write_text(many_funds.POLICY + "max_awards = 3", "utf-8")
    return {"applicants": "applicants.csv", "funds": "funds.csv", "policy": "policy.toml"}


def timings(fields):
    """Seconds by job. A job that needs a file which this kind of round lacks is left out."""
    keywords = {name: fields[name] for name in ("history", "scores", "funds") if name in fields}
    fields |= {"keywords": keywords, "attached": " ".join(f"--{name} {path}" for name, path in keywords.items())}
    Path("letters.toml").write_text('wording.awarded.en = "Dear {name},"', "utf-8")
    seconds = {}

    def time_all(lines):
        for line in lines:
            with contextlib.suppress(KeyError):
                arguments = shlex.split(line.format(**fields))
                name = " ".join(word for word in line.split()[:2] if word.isalpha())
                seconds[f"`{name}{' --pdf' if '--pdf' in line else ''}`"] = once([COMMAND, *arguments])[0]

    time_all(BEFORE_THE_SEAL)
    awards = pd.read_csv(next(Path().glob("*/r/awards.csv")), dtype=str).groupby("status")["id"].first()
    fields |= {"winner": awards["awarded"], "refused": awards["refused"]}
    if "funds" in fields:
        fields["fund"] = "Fund 0001"
    time_all(AFTER_THE_SEAL)
    for name, call in IN_PYTHON.items():
        with contextlib.suppress(KeyError):
            code = f"import scholarship_audit; scholarship_audit.{call.format(**fields)}"
            seconds[f"Python: `{name}()`"] = once([sys.executable, "-c", code])[0]
    seconds["`import pandas`"] = once([sys.executable, "-c", "import pandas"])[0]
    return seconds


if __name__ == "__main__":
    compileall.compile_dir(ROOT / "scholarship_audit", quiet=1)
    columns = {}
    for kind in (history, readers, stages, funds):
        if kind.__name__ in sys.argv[1:] or not sys.argv[1:]:
            for size in (500, 20_000):
                with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                    columns[f"{kind.__name__} {size}"] = timings(kind(size))
    print(pd.DataFrame(columns).to_string(float_format="%.1f", na_rep="—"))
