"""The award rule, with the committee's context and group terms turned down from full strength to none."""

from scholarship_audit.compare.trial import Configuration, Family, Picks, Trial, Unfit
from scholarship_audit.policy.model import Policy
from scholarship_audit.wording.words import message

STRENGTHS = tuple(tenths / 10 for tenths in range(10, -1, -1))


def train(trial: Trial, strength: float) -> Picks:
    if not strength:
        # The award rule itself, whose exact arithmetic binary floats could only blur.
        return Picks(trial.standard, 0)
    if trial.leaning is None or trial.switched_leaning is None:
        raise Unfit(message("The committee’s leanings could not be measured against merit."))
    return trial.fill_budget(trial.merit + strength * trial.leaning, trial.merit + strength * trial.switched_leaning)


def configurations(trial: Trial, policy: Policy) -> list[Configuration]:
    return [
        Configuration(
            f"neutralized_{strength:g}",
            message("λ = {strength:1}") if strength else message("λ = 0: the award rule"),
            needs_group=bool(strength and trial.group_columns),
            train=train,
            arguments=(strength,),
            strength=strength,
        )
        for strength in STRENGTHS
    ]


FAMILY = Family("neutralized", message("Turning down context and group"), configurations)
