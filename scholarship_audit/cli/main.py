"""The `scholarship-audit` command: the commands of this package's modules, under the panels of its help."""

import atexit
import gc
import io
import sys

import typer

from scholarship_audit.cli import (
    appeals,
    check,
    donors,
    init,
    lookup,
    monitor,
    notices,
    offers,
    put_right,
    readers,
    record,
    reports,
    requests,
    round,
    serve,
    stationery,
    stress,
)

# A look-up would spend a quarter of its time collecting garbage among newly imported modules, and again on exit.
gc.set_threshold(50_000)
atexit.register(gc.freeze)
# Windows would write redirected output in a code page that has no minus sign, and lacks many names' letters.
for stream in (sys.stdout, sys.stderr):
    if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
        stream.reconfigure(encoding="utf-8", errors="replace")

app = typer.Typer(
    help="Audit a committee's decisions, award by a rule anyone can check, and answer for it.",
    no_args_is_help=True,
    add_completion=False,
    # A crash must not print applicants' data among its local variables.
    pretty_exceptions_enable=False,
)

PANELS = {
    "Get started": (serve, init, check),
    "Audit and decide": (readers, round, stress),
    "Answer applicants": (lookup, notices, stationery, appeals, requests),
    "Pay, and put right": (offers, put_right),
    "Oversee": (monitor, reports, donors),
    "Keep the record": (record,),
}
for panel, modules in PANELS.items():
    for module in modules:
        for command in (*module.app.registered_commands, *module.app.registered_groups):
            command.rich_help_panel = panel
        app.add_typer(module.app)
