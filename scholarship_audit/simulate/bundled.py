"""The synthetic cohort that ships with the package, and its policy. A test holds the files to `cohort.generate`."""

from importlib.resources import files
from pathlib import Path

HISTORY = Path(str(files("scholarship_audit.data") / "history.csv"))
APPLICANTS = HISTORY.with_name("applicants.csv")
POLICY = Path(str(files("scholarship_audit.policies") / "demo.toml"))
