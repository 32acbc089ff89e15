"""The folder that takes the files of an audit or of a report on the readers, which belong to no record."""

from collections.abc import Collection
from pathlib import Path

from scholarship_audit.errors import refusal
from scholarship_audit.record.folder import RECORD, check_folder
from scholarship_audit.report.workbooks.readers import READERS
from scholarship_audit.report.workbooks.scores import SCORES, is_scores_csv


def check_destination(folder: Path, written: Collection[str], inputs: Collection[Path]) -> None:
    """Refuse a round's folder, and one where a file to be `written` would replace somebody's own.

    People call their own exports scores.csv and readers.xlsx too.
    """
    if (folder.resolve().parent / RECORD).exists() and (folder / "awards.csv").exists():
        raise refusal("round_folder", file=str(folder))
    check_folder(folder, written)
    for path in (folder / name for name in written if (folder / name).exists()):
        is_input = any(given.exists() and path.samefile(given) for given in inputs)
        is_foreign_list = path.name == SCORES and not is_scores_csv(path)
        is_foreign_book = path.name == READERS and not (folder / "results.json").exists()
        if is_input or is_foreign_list or is_foreign_book:
            raise refusal("file_exists", file=str(path))
