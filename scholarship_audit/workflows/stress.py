"""Stress tests of the audit, on the bundled cohort or on a programme's own history."""

from functools import partial
from pathlib import Path

from scholarship_audit import clock
from scholarship_audit.errors import in_language, refusal
from scholarship_audit.intake.read import Attached, HistorySource, read_history
from scholarship_audit.monitoring.guard import by_people
from scholarship_audit.monitoring.past import Past
from scholarship_audit.parallel import workers
from scholarship_audit.policy.load import PolicySource, load_policy
from scholarship_audit.policy.reviews import without_reader_names
from scholarship_audit.progress import STEPS, Progress, silent, stage
from scholarship_audit.record.folder import check_folder, write_files
from scholarship_audit.report.documents.stress import render_stress
from scholarship_audit.results.document import versions
from scholarship_audit.results.stress import StressDocument
from scholarship_audit.serial import as_stored, dumped, to_json
from scholarship_audit.simulate.bundled import HISTORY, POLICY
from scholarship_audit.simulate.ceiling import noise_ceiling
from scholarship_audit.simulate.feedback import feed_back
from scholarship_audit.simulate.misrecorded import misrecord
from scholarship_audit.simulate.planted import plant_truth
from scholarship_audit.simulate.subject import prepare
from scholarship_audit.wording.words import message

REPORT = "stress.pdf"
RESULTS = "stress.json"


def stress(
    history: HistorySource | None = None,
    policy: PolicySource | None = None,
    *,
    scores: HistorySource | None = None,
    conflicts: HistorySource | None = None,
    group: str | None = None,
    language: str | None = None,
    past: Past | None = None,
    progress: Progress = silent,
) -> StressDocument:
    """The content of stress.json. Nothing is written, and bad input raises `InputError`.

    Without a history and a policy, the bundled cohort is tested. `group` is the one to follow: NAME or COLUMN=NAME.
    `scores` are the readers' behind the history, a file for each of its own, and `conflicts` those declared.
    Given the `past` of a programme, the decisions that its rule made are left out.
    """

    bundled = history is None and policy is None and scores is None and conflicts is None
    if bundled:
        history = HISTORY
        policy = POLICY
    if history is None or policy is None:
        raise refusal("stress_needs_both")
    settings = load_policy(policy)
    settings = settings.model_copy(update={"language": language}) if language else settings
    with in_language(settings.language), workers() as pool:
        if settings.funds:
            raise refusal("stress_many_funds")
        progress(message("Reading the files"), 0, STEPS)
        read = read_history(history, settings, Attached(history_scores=scores, history_conflicts=conflicts))
        human, guard = by_people(read, settings, past)
        subject = prepare(human, settings, group)
        feedback, misrecorded = pool.start([partial(feed_back, subject), partial(misrecord, subject)])
        planted = plant_truth(subject, stage(progress, message("Planting known biases"), 3, 80))
        progress(message("Feeding awards back into the history"), 80, STEPS)
        pool.finish()
        document = StressDocument(
            date=clock.today().isoformat(),
            policy=without_reader_names(settings),
            inputs=read.sources,
            versions=versions(),
            bundled=bundled,
            rows=len(subject.history),
            of=subject.of,
            fitted_rows=len(subject.model.rows),
            repeat_applicants=subject.model.people is not None,
            compared=len(subject.gaps),
            followed=subject.followed,
            guard=guard,
            planted=planted,
            ceiling=noise_ceiling(subject),
            misrecorded=misrecorded.result(),
            feedback=feedback.result(),
        )
    return as_stored(document)


def check_stress_folder(folder: Path) -> None:
    check_folder(folder, (REPORT, RESULTS))


def save_stress(document: StressDocument, folder: Path, progress: Progress = silent) -> None:
    progress(message("Writing the report"), 92, STEPS)
    write_files(folder, {REPORT: render_stress(document), RESULTS: to_json(dumped(document)).encode()})
