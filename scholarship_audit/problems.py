"""What can be wrong, as data. `wording.problems` has a sentence for each code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Code = Literal[
    # Files
    "alternate_but_ineligible", "ambiguous_number", "amount_apart", "amount_out_of_range", "amount_over_budget",
    "and_more", "blank_amount", "blank_condition", "blank_decision", "blank_id", "blank_merit", "blank_pool",
    "blank_refusals", "cell_too_long", "column_missing", "column_twice", "doubtful_condition", "error_cell",
    "file_empty", "file_format", "file_missing", "file_too_large", "file_twice", "file_unreadable", "mixed_marks",
    "mixed_units", "negative_amount", "no_header", "no_reader", "no_rows", "not_a_number", "not_positive", "open_quote",
    "out_of_memory", "out_of_range", "person_twice", "reference_missing", "repeated_id", "row_too_long",
    "row_too_short", "row_unclear", "several_answers", "sheet_ambiguous", "sheet_missing", "sheet_too_large",
    "stands_apart", "too_many_columns", "too_many_groups", "too_many_levels", "too_many_rows", "too_many_sheets",
    "typed_apart", "typed_error", "uncalculated", "unknown_decision", "unknown_group", "unknown_outcome",
    "unknown_pool", "unknown_status", "workbook_damaged", "workbook_too_large",
    # Exports, sheets and earlier years
    "answers_unclear", "column_two_names", "id_on_two_sheets", "mixed_scales", "off_earlier_scale",
    "person_on_two_sheets", "reference_not_stated", "scales_differ", "sheet_unread", "sheet_unsure",
    "typed_other_scale", "amount_over_pool_money", "files_swapped",
    # Readers and stages
    "blank_panel", "blank_reader", "groups_differ", "history_scores_needed", "no_readers", "nobody_passed",
    "review_incomplete", "review_twice", "scores_needed", "scores_per_year", "scores_unused", "several_files",
    "stage_blank", "stage_skipped", "status_undeclared", "too_few_reviews", "total_out_of_range", "unknown_file",
    "unknown_reader", "unknown_review_status", "unknown_stage_value", "unlike_ranks", "zero_unread",
    "conflicts_not_past", "group_not_in_scores",
    # Many funds
    "answer_misspelt", "answer_unclear", "award_twice", "choice_out_of_play", "choices_needed", "choices_unused",
    "condition_misspelt", "condition_or_anyone", "condition_unmatched", "conditions_clash", "decision_unnamed",
    "fund_amount", "fund_awards", "fund_overdrawn", "fund_twice", "fund_unnamed", "funds_needed", "funds_per_year",
    "funds_unused", "limit_off_scale", "no_choices", "no_funds", "not_a_count",
    "limit_on_text", "limit_unclear", "not_a_sum", "rule_needed", "unknown_fund", "unknown_rule",
    "funds_need_weights", "review_many_funds", "stress_many_funds", "what_if_many_funds",
    # The policy
    "folder_missing", "policy_choice", "policy_encoding", "policy_excludes", "policy_exists", "policy_group_condition",
    "policy_key_misplaced", "policy_key_too_late", "policy_list", "policy_missing_key", "policy_needs", "policy_number",
    "policy_open_tier", "policy_order", "policy_reference", "policy_spelling", "policy_syntax", "policy_too_high",
    "policy_too_low", "policy_twice", "policy_two_roles", "policy_undecided", "policy_undecided_column",
    "policy_unknown_key", "policy_unreadable", "policy_value", "policy_weight_column", "policy_weight_kind",
    "policy_weight_missing", "policy_weight_sign", "policy_whole_number",
    "policy_heading_twice", "policy_no_such_column", "policy_shares_sum",
    # A round
    "awarded_but_ineligible", "demo_in_programme", "file_in_use", "ignored_in_round", "no_budget", "no_merit",
    "no_points", "no_rule", "nobody_competes", "round_folder", "rule_not_a_sum", "rule_not_learned",
    "sealed_rule_differs", "system", "unknown_family",
    # The record
    "already_sealed", "amount_needed", "appeal_already_open", "appeals_open", "applicant_like", "applicants_altered",
    "backup_exists", "bad_amount", "bad_date", "bad_round_name", "bad_setting", "cannot_be_offered", "chain_broken",
    "changed_meanwhile", "check_at_act", "committee_chooses", "committee_to_decide", "correct_the_mean",
    "corrected_twice", "correction_blank", "correction_falls_short", "date_out_of_time", "disk_full",
    "dismissed_with_changes", "file_altered", "file_exists", "file_gone", "file_locked", "file_protected",
    "folder_taken", "letter_of_trial", "names_applicant", "no_actor", "no_amounts", "no_grounds", "no_open_appeal",
    "no_reason", "no_record", "no_rounds", "nobody_to_notify", "not_a_file", "not_held", "not_purged", "notes_altered",
    "nothing_corrected", "nothing_to_add", "nothing_to_decline", "nothing_to_notify", "offer_not_chosen", "record_busy",
    "record_damaged", "record_denied", "record_exists", "record_io", "record_newer", "replay_differs",
    "results_altered", "round_gone", "round_not_sealed", "round_purged", "round_sealed", "seal_unknown", "sent_alone",
    "several_rounds", "still_retained", "typed_ambiguous", "typed_not_a_number", "typed_not_positive",
    "typed_out_of_range", "typed_unknown_level", "unfinished", "unknown_applicant", "unknown_event", "unknown_round",
    "values_missing", "weights_not_adopted",
    # Reviews, percentiles and stages after the seal
    "all_struck", "bad_review_option", "mean_and_review", "mean_was_corrected", "no_such_review", "nothing_reviewed",
    "review_given_twice", "reviews_not_kept", "stages_not_passed", "stages_to_decide", "too_few_left",
    "typed_not_a_percentile", "typed_zero_review", "which_criterion",
    # Offers, putting right and letters
    "already_undone", "alternates_wait", "amount_above_largest", "amount_by_rule", "backup_not_noted",
    "contact_outdated", "date_too_far", "event_of_other_round", "folder_without_sent", "keep_or_not",
    "letters_outdated", "list_alone", "loses_nothing", "no_open_request", "nobody_in_line", "not_next",
    "not_their_event", "not_undoable", "nothing_exported", "nothing_free", "nothing_to_redate", "nothing_to_revoke",
    "nothing_to_send", "nothing_to_undo", "nothing_written", "reason_needed", "received_after_recorded",
    "request_already_open", "request_date", "requests_open", "same_contact", "same_date", "sent_after_deadline",
    "sent_before_dated", "told_of_award", "too_little_free", "undo_later_first", "undo_what", "unknown_batch",
    "answer_out_of_time", "before_without_sent", "nobody_listed", "nothing_outdated", "outdated_earlier",
    "received_after_answer", "sent_before_export", "which_batch",
    # The office's stationery
    "accept_by_needed", "accept_by_passed", "accept_by_too_far", "letterhead_too_long", "no_signer", "not_a_picture",
    "picture_too_large", "same_stationery", "sent_after_accept_by", "stationery_alone", "stationery_key",
    "stationery_outdated", "stationery_unreadable", "text_too_long", "unknown_field", "wording_amount",
    "wording_names_applicant",
    # Many funds after the seal
    "fails_fund", "fund_by_rule", "fund_full", "fund_needed", "fund_of_award", "holds_fund", "nobody_has_room",
    "not_a_recipient", "not_in_line_for", "not_their_fund", "one_fund_only", "over_award_cap", "over_money_cap",
    "typed_fund_answer",
    # Reviews, duties and reports
    "attest_note", "font_missing", "history_by_rule", "name_left_out", "no_pango", "not_a_letter", "not_attestable",
    "not_attested", "policy_and_round", "policy_needed", "public_needs_seal", "review_answer_needed",
    "review_bad_answer", "review_blank", "review_code_repeated", "review_exists", "review_no_code", "review_no_file",
    "review_not_drawn", "review_not_workbook", "review_other_round", "review_outdated", "review_same_answers",
    "review_same_file", "review_size", "review_unfinished", "review_unknown_code", "spelled_out", "unknown_duty",
    "wrong_suffix",
    # Stress tests
    "stress_needs_both", "stress_no_groups", "stress_one_decision", "stress_too_few", "stress_unknown_group",
    "stress_merit_unrecorded",
    # Set-up
    "already_a_round", "answer_fraction", "another_tab", "files_let_go", "heading_taken", "nobody_wins",
    "sheet_already_sealed", "text_edited", "unanswered",
    # The desk
    "answer_money", "answer_number", "answer_percent", "answer_size", "answer_whole", "bad_request",
    "desk_busy", "half_a_range", "name_not_confirmed", "no_applicants_file", "no_event", "no_page",
    "no_ruling", "not_a_folder", "not_confirmed", "port_taken", "reworded", "role_twice", "run_died", "run_stopped",
    "unexpected", "upload_too_large",
]  # fmt: skip


@dataclass(frozen=True)
class Problem:
    """One fault. `row` is numbered as a spreadsheet shows it; `details` fill the rest of the code's message."""

    code: Code
    file: str | None = None
    row: int | None = None
    column: str | None = None
    value: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    suggestion: str | None = None
