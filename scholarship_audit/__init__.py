"""Audit a scholarship committee's decisions, and award by a rule anyone can check."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scholarship_audit.errors import InputError
    from scholarship_audit.policy.load import load_policy
    from scholarship_audit.policy.model import Policy
    from scholarship_audit.problems import Problem
    from scholarship_audit.report.tables import AuditResults, ReaderResults, RoundResults
    from scholarship_audit.workflows.audit import audit
    from scholarship_audit.workflows.decide import decide_round as run
    from scholarship_audit.workflows.readers import readers

__all__ = [
    "AuditResults",
    "InputError",
    "Policy",
    "Problem",
    "ReaderResults",
    "RoundResults",
    "audit",
    "load_policy",
    "readers",
    "run",
]

# Imported on first use, so that a look-up does not wait for pandas.
_HOMES = {
    "AuditResults": "report.tables.AuditResults",
    "InputError": "errors.InputError",
    "Policy": "policy.model.Policy",
    "Problem": "problems.Problem",
    "ReaderResults": "report.tables.ReaderResults",
    "RoundResults": "report.tables.RoundResults",
    "audit": "workflows.audit.audit",
    "load_policy": "policy.load.load_policy",
    "readers": "workflows.readers.readers",
    "run": "workflows.decide.decide_round",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, _, attribute = _HOMES[name].rpartition(".")
        return getattr(import_module(f"{__name__}.{module}"), attribute)

    def __dir__() -> list[str]:
        return __all__
