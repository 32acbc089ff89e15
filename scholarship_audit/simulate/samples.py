"""The small synthetic files that go with the sample policies. `python -m scholarship_audit.simulate.samples DIR`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scholarship_audit.simulate.community import community_files

SEED = 41


def sample_files() -> dict[str, bytes]:
    """Each file's content, by its path under data/samples."""
    rng = np.random.default_rng(SEED)
    years = [_excellence(rng, 300, year, decided=True) for year in (2023, 2024, 2025)]
    files = {
        "excellence/history.csv": pd.concat(years),
        "excellence/applicants.csv": _excellence(rng, 240, 2026, decided=False),
        "bursary/applicants.csv": _bursary(rng, 120),
        "foundation/applicants.csv": _foundation(rng, 80),
        **{f"fellowship/{name}.csv": frame for name, frame in _fellowship(rng, 200).items()},
        **{f"community/{name}.csv": frame for name, frame in community_files(rng).items()},
    }
    # The bursary's file is saved as a French spreadsheet would save it.
    french: dict[str, Any] = {"sep": ";", "decimal": ","}
    return {
        name: frame.to_csv(index=False, lineterminator="\n", **(french if "bursary" in name else {})).encode()
        for name, frame in files.items()
    }


def _excellence(rng: np.random.Generator, n: int, year: int, *, decided: bool) -> pd.DataFrame:
    """Planted: a grade point is worth 5 in log-odds, a research point 0.5, and a first-generation student loses 1."""
    first = rng.random(n) < 0.35
    gpa = np.clip(rng.normal(3.55, 0.35, n), 2, 4.3).round(2)
    research = rng.binomial(10, 0.5, n)
    frame = pd.DataFrame(
        {
            "Student ID": [f"E{year % 100}{i:04d}" for i in range(1, n + 1)],
            "Year": year,
            "Status": rng.choice(["Submitted", "Withdrawn"], n, p=[0.97, 0.03]),
            "Faculty": rng.choice(["Arts", "Engineering", "Science"], n, p=[0.4, 0.25, 0.35]),
            "Gender": rng.choice(["Woman", "Man", ""], n, p=[0.52, 0.45, 0.03]),
            "First generation": np.where(first, "Yes", "No"),
            "GPA": gpa,
            "Research score": research,
            "Private school": np.where(rng.random(n) < np.where(first, 0.1, 0.35), "Yes", "No"),
        }
    )
    if decided:
        offered = 5 * (gpa - 3.55) + 0.5 * (research - 5) - first - 1.5 + rng.logistic(size=n) > 0
        frame["Decision"] = np.where(offered & (gpa >= 3), "Offered", "Not offered")
        frame.loc[frame["Status"] == "Withdrawn", "Decision"] = ""
    return frame


def _bursary(rng: np.random.Generator, n: int) -> pd.DataFrame:
    remote = rng.random(n) < 0.35
    income = np.exp(rng.normal(np.where(remote, 10.4, 10.6), 0.55)).round(-2).astype(int)
    income[rng.choice(n, 3, replace=False)] = 0
    return pd.DataFrame(
        {
            "No de dossier": [f"{i:05d}" for i in range(1, n + 1)],
            "Nom": [f"Candidat {i:04d}" for i in range(1, n + 1)],
            "Courriel": [f"candidat{i:04d}@example.org" for i in range(1, n + 1)],
            "État": rng.permutation(["Retiré"] * 4 + ["Non admissible"] * 3 + ["Complet"] * (n - 7)),
            "Région": np.where(remote, "Éloignée", "Centre"),
            "Régime": rng.choice(["Temps plein", "Temps partiel"], n, p=[0.9, 0.1]),
            "Moyenne": np.clip(rng.normal(75, 9, n), 40, 99).round(1),
            "Revenu familial": [f"{value:,} $".replace(",", "\N{NO-BREAK SPACE}") for value in income],
            "Personnes à charge": rng.poisson(0.8, n),
            "Logement": rng.choice(["Chez ses parents", "En résidence", "En appartement"], n),
            "Montant demandé": rng.choice([500, 1000, 1500, 2000], n),
        }
    )


def _foundation(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """The committee mostly follows its readers; its noise gives the report some files worth a second reading."""
    quality = rng.normal(6.5, 1.4, n)
    scores = np.clip((2 * (quality[:, None] + rng.normal(0, 0.8, (n, 3)))).round() / 2, 0, 10)
    scores[rng.random(n) < 0.4, 2] = np.nan
    hours = rng.gamma(2, 60, n).round().astype(int)
    standing = np.nanmean(scores, axis=1) + 0.01 * np.minimum(hours, 200) + rng.normal(0, 0.7, n)
    withdrawn = rng.choice(n, 2, replace=False)
    standing[withdrawn] = -np.inf
    place = np.argsort(np.argsort(-standing))
    decision = np.select([place < 12, place < 16], ["Offered", "Alternate"], "Not offered")
    decision[withdrawn] = "Withdrawn"
    return pd.DataFrame(
        {
            "Application": [f"F-{i:03d}" for i in range(1, n + 1)],
            "Name": [f"Applicant {i:04d}" for i in range(1, n + 1)],
            "E-mail": [f"applicant{i:04d}@example.org" for i in range(1, n + 1)],
            "Community": rng.choice(["City", "Town", "Village", "Farm"], n, p=[0.4, 0.2, 0.25, 0.15]),
            **{f"Reader {i + 1}": scores[:, i] for i in range(3)},
            "Volunteer hours": hours,
            "Decision": decision,
        }
    )


def _fellowship(rng: np.random.Generator, n: int) -> dict[str, pd.DataFrame]:
    """Planted: 30 readers whose severity spreads 0.8 as far as the files' quality, and nothing against any group.

    Each file has three finished reviews. Some have a fourth row: a draft, a recusal, or a conflicted reader's review.
    """
    ids = np.array([f"A-{i:03d}" for i in range(1, n + 1)])
    applicants = pd.DataFrame(
        {
            "Application": ids,
            "Name": [f"Applicant {i:04d}" for i in range(1, n + 1)],
            "E-mail": [f"applicant{i:04d}@example.org" for i in range(1, n + 1)],
            "Gender": rng.choice(["Woman", "Man"], n),
            "First generation": rng.choice(["Yes", "No"], n, p=[0.35, 0.65]),
        }
    )
    fourth = rng.choice(n, 36, replace=False)
    file = np.concatenate([np.repeat(np.arange(n), 3), fourth])
    drawn = np.array([rng.choice(30, 4, replace=False) for _ in range(n)])
    reader = np.concatenate([drawn[:, :3].ravel(), drawn[fourth, 3]])
    kind = np.array(["Complete"] * 3 * n + ["Draft"] * 18 + ["Recused"] * 12 + ["Conflicted"] * 6)
    level = rng.normal(6, 1, n)[file] + rng.normal(0, 0.8, 30)[reader] + rng.normal(0, 0.6, len(file))
    marks = np.clip((level[:, None] + rng.normal(0, 0.8, (len(file), 3))).round(), 1, 10)
    marks[kind == "Draft", 1:] = np.nan
    marks[kind == "Recused"] = np.nan
    reviews = pd.DataFrame(
        {
            "Application": ids[file],
            "Reviewer": [f"Reader {i + 1:02d}" for i in reader],
            "Reviewer e-mail": [f"reader{i + 1:02d}@example.org" for i in reader],
            "Status": np.where(kind == "Conflicted", "Complete", kind),
            "Last saved": [f"2026-03-{day:02d}" for day in rng.integers(2, 28, len(file))],
            **{name: pd.array(marks[:, i], dtype="Int64") for i, name in enumerate(("Project", "Record", "Service"))},
            "Total": pd.array(marks @ [3, 1, 1], dtype="Int64"),
            "Comments": rng.choice(["", "Clear plan.", "Thin on method.", "Strong letters."], len(file)),
        }
    )
    conflicts = reviews.loc[kind == "Conflicted", ["Application", "Reviewer"]]
    keys = ["Application", "Reviewer"]
    return {"applicants": applicants, "reviews": reviews.sort_values(keys), "conflicts": conflicts.sort_values(keys)}


if __name__ == "__main__":
    for name, content in sample_files().items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
