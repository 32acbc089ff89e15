"""Life after the seal: events, one fold to today's state, appeals and offers. It reads no file and no clock.

`fold` turns `events` into a `state`, and `standings` asks that about one applicant. `appeals`, `offers` and `undo` each
make a `plan` of further events; the `fund_` modules do the same where there are many funds.
"""
