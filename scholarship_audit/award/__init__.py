"""The award rule: score, allocate, explain; and the merit standard.

`allocate` decides a whole cohort and `summary` totals it, with numpy. `allocator`, `funds` and `explain` hold the rule
itself in plain Python, so that a look-up after the seal asks the same code.
"""
