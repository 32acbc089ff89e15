"""What each heading of the funds sheet is used for, as the policy's [funds] section records it."""

from scholarship_audit.setup.settings import Settings, get, put

KEYS = ("name", "amount", "awards", "money", "rule", "basis")
# Beside KEYS and "unused", a use is one of these, a colon, and the applicants' column that the condition is about.
CONDITIONS = ("conditions", "at_least", "at_most")


def condition_use(way: str, column: str) -> str:
    return f"{way}:{column}"


def column_asked(use: str) -> str:
    """The applicants' column that a use is about; "" unless it is a condition."""
    return use.partition(":")[2]


def fund_uses(settings: Settings) -> dict[str, str]:
    """The use of each heading that the policy reads."""
    funds = settings.get("funds", {})
    about = funds.get("about", {})
    found = {heading: condition_use("conditions", column) for heading, column in about.items()}
    for way in CONDITIONS:
        found |= {heading: condition_use(way, about.get(heading, heading)) for heading in funds.get(way, ())}
    return found | {funds[key]: key for key in KEYS if key in funds}


def give_fund_use(settings: Settings, heading: str, use: str) -> None:
    """One heading's use, in place of any that it had."""
    funds = settings.setdefault("funds", {})
    for key in (key for key in KEYS if funds.get(key) == heading):
        del funds[key]
    way, _, column = use.partition(":")
    for own in CONDITIONS:
        others = [one for one in funds.get(own, ()) if one != heading]
        put(funds, (own,), [*others, heading] if own == way else others or None)
    put(funds, ("about", heading), column if column not in ("", heading) else None)
    if use in KEYS:
        funds[use] = heading


def fund_columns(settings: Settings) -> list[str]:
    """The applicants' columns that a condition or the cap looks at."""
    asked = [*map(column_asked, fund_uses(settings).values()), get(settings, "funds", "outside_aid")]
    return list(dict.fromkeys(filter(None, asked)))


def stop_asking(settings: Settings, column: str) -> None:
    """For an applicants' column that has gone. Set-up then asks what its headings in the sheet are."""
    for heading, use in fund_uses(settings).items():
        if column_asked(use) == column:
            give_fund_use(settings, heading, "unused")
    if get(settings, "funds", "outside_aid") == column:
        put(settings, ("funds", "outside_aid"), None)


def finish_funds(settings: Settings) -> None:
    """Leave out what the answers have left empty, or without an effect."""
    if (funds := settings.get("funds")) is None:
        return
    if "max_money" not in funds:
        funds.pop("outside_aid", None)
    if "rule" not in funds:
        funds.pop("general", None)
        settings.pop("rules", None)
    columns = fund_columns(settings)
    funds["ranges"] = {name: ends for name, ends in funds.get("ranges", {}).items() if name in columns}
    settings["funds"] = _filled(funds)


def _filled(table: Settings) -> Settings:
    inner = {key: _filled(own) if isinstance(own, dict) else own for key, own in table.items()}
    return {key: own for key, own in inner.items() if own not in ({}, [])}
