"""From a committee's file to validated applicants.

`read` is the way in, and gives a `cohort.Cohort`. `validate` reads one table, and calls on the rest.
"""
