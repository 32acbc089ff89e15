"""A synthetic community foundation's three exports: 600 applicants, the reviews of 30 readers, and 45 funds."""

import numpy as np
import pandas as pd

APPLICANTS = 600
READERS = 30
_SCHOOLS = {"North High": 0.24, "Central High": 0.28, "Lakeside High": 0.2, "Valley High": 0.16, "Harbour High": 0.12}
_COUNTIES = {"East": 0.45, "West": 0.35, "Island": 0.2}
_FIELDS = {
    "Business": 0.2,
    "Science": 0.17,
    "Engineering": 0.15,
    "Nursing": 0.14,
    "Education": 0.12,
    "Trades": 0.1,
    "Agriculture": 0.05,
    "Music": 0.04,
    "Drama": 0.03,
}
_ACTIVITIES = ("Athletics", "Band", "Debating", "Volunteering")
_HEADINGS = ("High school", "County", "Field of study", "Activities", "Minimum GPA", "Family income", "Gender")
_NEED = {"Ranked by": "Need"}
# The funds that follow no pattern: each one's amount, number of awards and cells.
_PARTICULAR: dict[str, tuple[int, int, dict[str, str]]] = {
    "Founders’ Scholarship": (5000, 2, {"Minimum GPA": "3.7", "Notes": "Presented at the annual meeting."}),
    "General Fund": (1000, 20, {"High school": "Any", "Field of study": "Any"}),
    "Book Fund": (500, 15, {}),
    "Opportunity Bursary": (3000, 6, {"Family income": "<= $40,000", **_NEED}),
    "Access Bursary": (1500, 10, {"Family income": "under $60,000", **_NEED}),
    "Island Travel Bursary": (750, 8, {"County": "Island", **_NEED}),
    "Women in Engineering Award": (
        2500,
        2,
        {"Field of study": "Engineering; Trades", "Gender": "Woman", "Basis of restriction": "Deed of gift, clause 3"},
    ),
    "Performing Arts Fund": (2000, 2, {"Field of study": "Music, Drama"}),
    "Health and Science Fund": (2000, 3, {"Field of study": "Nursing or Science", "Minimum GPA": "3.3"}),
    "Two Counties Fund": (1000, 4, {"County": "East; West"}),
    "Veterinary Studies Fund": (2000, 1, {"Field of study": "Veterinary medicine", "Notes": "Not awarded last year."}),
    "Island Farming Fund": (1500, 4, {"County": "Island", "Field of study": "Agriculture", "Minimum GPA": "3.5"}),
    "Harbour Music Prize": (4000, 2, {"High school": "Harbour High", "Field of study": "Music"}),
    "Scholar Athlete Award": (2500, 2, {"Activities": "Athletics", "Minimum GPA": "3.5"}),
    "Public Voice Award": (1000, 2, {"Activities": "Debating; Volunteering"}),
    "Rural Teachers Fund": (1500, 2, {"County": "West; Island", "Field of study": "Education"}),
    "Apprentice Tools Fund": (500, 5, {"Field of study": "Trades", "Family income": "<= $80,000"}),
    "Anniversary Fund": (1000, 0, {"Notes": "Resting this year."}),
    "Valley Nursing Fund": (1000, 2, {"High school": "Valley High", "Field of study": "Nursing"}),
}


def community_files(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Planted: readers' severity spreads 0.7 as far as the files' quality, and nothing counts against any group."""
    applicants = _applicants(rng)
    return {"applicants": applicants, "reviews": _reviews(rng, applicants), "funds": _funds(rng)}


def _applicants(rng: np.random.Generator) -> pd.DataFrame:
    n = APPLICANTS

    def drawn(shares: dict[str, float]) -> list[str]:
        return list(rng.choice(list(shares), n, p=list(shares.values())))

    income = np.exp(rng.normal(11, 0.5, n)).clip(12_000, 240_000).round(-2)
    aid = rng.choice([0, 500, 1000, 2500, 4000], n, p=[0.8, 0.06, 0.07, 0.05, 0.02])
    frame = pd.DataFrame(
        {
            "Application": [f"C-{i:04d}" for i in range(1, n + 1)],
            "Name": [f"Applicant {i:04d}" for i in range(1, n + 1)],
            "E-mail": [f"applicant{i:04d}@example.org" for i in range(1, n + 1)],
            "Status": rng.permutation(["Withdrawn"] * 8 + ["Submitted"] * (n - 8)),
            "Gender": drawn({"Woman": 0.53, "Man": 0.44, "Prefer not to say": 0.03}),
            "First generation": drawn({"Yes": 0.35, "No": 0.65}),
            "High school": drawn(_SCHOOLS),
            "County": drawn(_COUNTIES),
            "Field of study": drawn(_FIELDS),
            "Activities": ["; ".join(one for one in _ACTIVITIES if rng.random() < 0.3) or "None" for _ in range(n)],
            "GPA": rng.normal(3.25, 0.4, n).clip(2, 4).round(2),
            "Family income": [f"${value:,.0f}" for value in income],
            "Other aid": [f"${value:,}" if value else "" for value in aid],
        }
    )
    for column, blanks in {"High school": 4, "Field of study": 7, "Family income": 9}.items():
        frame.loc[rng.choice(n, blanks, replace=False).tolist(), column] = ""
    return frame


def _reviews(rng: np.random.Generator, applicants: pd.DataFrame) -> pd.DataFrame:
    """Each file that was not withdrawn has three finished reviews. Some have a fourth row: a draft or a recusal."""
    read = np.flatnonzero(applicants["Status"] == "Submitted")
    fourth = rng.choice(read, 20, replace=False)
    file = np.concatenate([np.repeat(read, 3), fourth])
    drawn = np.array([rng.choice(READERS, 4, replace=False) for _ in range(APPLICANTS)])
    reader = np.concatenate([drawn[read, :3].ravel(), drawn[fourth, 3]])
    status = np.array(["Complete"] * 3 * len(read) + ["Draft"] * 12 + ["Recused"] * 8)
    quality = rng.normal(6, 0.9, APPLICANTS) + applicants["GPA"].to_numpy() - 3.25
    level = quality[file] + rng.normal(0, 0.7, READERS)[reader] + rng.normal(0, 0.6, len(file))
    marks = (level[:, None] + rng.normal(0, 0.8, (len(file), 2))).round().clip(1, 10)
    marks[status == "Draft", 1] = np.nan
    marks[status == "Recused"] = np.nan
    reviews = pd.DataFrame(
        {
            "Application": applicants["Application"].to_numpy()[file],
            "Reviewer": [f"Reader {i + 1:02d}" for i in reader],
            "Status": status,
            "Essay": pd.array(marks[:, 0], dtype="Int64"),
            "Service": pd.array(marks[:, 1], dtype="Int64"),
            "Total": pd.array(marks.sum(axis=1), dtype="Int64"),
        }
    )
    return reviews.sort_values(["Application", "Reviewer"])


def _funds(rng: np.random.Generator) -> pd.DataFrame:
    """Nobody qualifies for the veterinary fund, and fewer than it has awards for the island's farming fund."""
    patterned = {
        **{f"{school} Alumni Award": {"High school": school} for school in _SCHOOLS},
        **{f"{school} Honours Prize": {"High school": school, "Minimum GPA": "3.5"} for school in _SCHOOLS},
        **{f"{county} County Fund": {"County": county, "Minimum GPA": "2.5"} for county in _COUNTIES},
        **{f"{field} Scholarship": {"Field of study": field, "Minimum GPA": "3.0"} for field in _FIELDS},
        **{f"{activity} Award": {"Activities": activity} for activity in _ACTIVITIES},
    }
    funds = _PARTICULAR | {
        name: (int(rng.choice([500, 1000, 1000, 1500, 2000, 2500])), int(rng.integers(1, 5)), cells)
        for name, cells in patterned.items()
    }
    rows = [
        {"Fund name": name, "Donor": f"Donor {number:02d}", "Award amount": f"${amount:,}", "Number of awards": awards}
        | dict.fromkeys((*_HEADINGS, "Basis of restriction", "Ranked by", "Notes"), "")
        | cells
        for number, (name, (amount, awards, cells)) in enumerate(sorted(funds.items()), 1)
    ]
    return pd.DataFrame(rows)
