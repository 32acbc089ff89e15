"""A programme's value judgements, read from one TOML file.

`load.load_policy` gives a `model.Policy`, once `consistency` has found no fault in it.
"""
