"""A programme's record: its rounds, applicants and events in one SQLite file.

A workflow opens it through `access`, and adds to it through `events.append` or `plans.enact`.
"""
