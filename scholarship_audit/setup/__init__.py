"""From a file's columns and a person's answers to a policy.

`start` makes a `state.Setup`. `steps` gives its questions, which the `ask_` modules word; `answers` applies what is
answered; `finish` makes the policy; and `inspection` is the last look before a run.
"""
