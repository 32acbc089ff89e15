"""What committees and award systems call things, in English and French. Used for guesses only, never in a result."""

import re
from collections.abc import Sequence
from typing import Literal

from scholarship_audit.policy.names import level_key, misspells

Meaning = Literal["awarded", "refused", "alternate", "withdrawn", "ineligible", "ignored", "active"]

_HEADINGS = {
    "id": r"id|identifiant|identifier|matricule|dossier|(no|num|number)(?! of)|numero|code|ref|da|ni|^reference$",
    "email": r"e ?mail|courriel|mel",
    "first_name": r"prenom|first ?name|given name|forename",
    "name": r"nom|name|surname|lastname|candidate?|applicant|etudiante?|student",
    "institution": r"ecole|school|programme?|etablissement|college|universite|university|bourse|award|lecteur|reader"
    r"|parent|projet|project",
    "language": r"langue|language|lang",
    "mother_tongue": r"maternelle|mother|native|first|home",
    "decision": r"decision|resultat|result|outcome|octroi|octroyee?|awarded|retenue?|accordee?|admis|admit|admitted"
    r"|accept|accepted|acceptance|approved|selected|selection|funded|granted|boursier|laureat|winner|verdict",
    "status": r"statut|status|etat",
    "round": r"round|ronde|cohorte?|concours|edition|cycle|annee|year",
    "group": r"sexe?|genre|gender|race|ethni\w*|region\w*|province|territoire|autochtone|indigenous|aboriginal"
    r"|handicap\w*|disab\w*|minorit\w*|immigr\w*|citoyen\w*|citizen\w*|nationalit\w*|generation|rural\w*|milieu"
    r"|origine?|religion|maternelle|tongue",
    "postal": r"postal|postcode|zip|fsa|rta",
    "private": r"tel|telephone|phone|cell|mobile|adresse|address|nas|sin|ssn|date|naissance|birth|dob|permanent"
    r"|commentaires?|comments?|remarques?",
    "after_decision": r"(montant|amount) (\w+ )?(accorde|octroye|verse|awarded|paid|granted)|award amount|rang|rank",
    "reader": r"lecteur|lectrice|reader|reviewer|evaluat(eur|rice|or)|juge|judge|jure|rater|assessor",
    "score": r"cote|note|moyenne|gpa|grade|score|pointage|mark|average|entrevue|interview|essay|lettre",
    "application": r"application|applicant|submission|entry|proposal|file|candidat|candidate|candidature|demande",
    "total": r"total|totale|sum|somme|average|avg|mean|moyenne|weighted|ponderee?",
    "no_mark": r"minutes?|seconds?|secondes?|duration|duree|time spent|timestamp|date|confidence|confiance|expertise"
    r"|phone|telephone|amount|montant|version",
    "stage": r"short ?list\w*|long ?list\w*|(semi ?)?finaliste?s?|preselection\w*|interview(ed)?|entrevue|convoquee?"
    r"|stage|etape",
    "panel": r"panel|jury|committee|comite|faculty|faculte|department|departement",
    "rank": r"rang|rank|ranking|classement",
    "income": r"income|revenus?|salary|salaire",
    "quantity": r"income|revenus?|salary|salaire|amount|montant|hours|heures",
    "average": r"gpa|cgpa|average|avg|moyenne",
    "age": r"age",
    "outside_aid": r"(other|outside|external|existing|additional|prior) (\w+ )?(aid|awards?|scholarships?|funding)"
    r"|autres? (aides?|bourses?)|aides? externes?|aid received",
    # The headings of a funds sheet.
    "fund": r"funds?|fonds|scholarships?|bursary|bursaries|awards?|bourses?|prize|prix|endowment|programm?e?",
    "fund_name": r"name|nom|title|titre",
    "sum": r"amount|amt|value|montant|valeur|award|bourse|stipend|size|worth",
    "each": r"per|each|par|unitaire|unit|chaque|chacune?|individual",
    "whole_fund": r"total|totale|available|disponibles?|budget|spendable|payout|distribut\w+|enveloppe|allocation",
    "not_given": r"balance|solde|principal|capital|market|corpus|last|previous|prior|requested|demande|min\w*|max\w*",
    "how_many": r"number|no|num|nb|nbre|nombre|count|qty|quantity|quantite|many|awards|recipients|places|slots|bourses"
    r"|laureats|recipiendaires|winners|scholarships",
    "duration": r"years?|ans|annees?|renew\w*|renouvel\w*|terms?|semesters?|id|code|account|fund|credits?|hours",
    "rule": r"rule|regle|ranked|ranking|rank|classement|classee?s?|(selection|award) (basis|method)|based on"
    r"|(basis|mode|critere) (of|for|de) selection",
    "advice": r"recommend\w*|recommand\w*|vote|avis",
    "general": r"generale?|default|defaut|standard",
    "basis": r"(legal|restriction) basis|basis (of|for) (the )?restriction|^basis$|fondement|deed|justification|clause",
    "office_note": r"notes?$|comments?|commentaires?|remarques?|donors?|donat(eur|rice)s?|sponsor|contact|e ?mail"
    r"|courriel|phone|telephone|established|founded|creation|date|deadline|account|compte|(fund|gl) (id|no|number|code)"
    r"|^(id|no|code)$|url|website",
    "no_requirement": r"prefer\w*|priorit\w*|exclu\w*|except\w*|not|sauf|ineligible|inadmissibles?",
    "at_least": r"min|minimum|minimale?|least|lowest|floor|plancher",
    "at_most": r"max|maximum|maximale?|most|highest|ceiling|cap|plafond",
    "qualifier": r"min\w*|max\w*|least|most|lowest|highest|ceiling|cap|plafond|limit|requi\w+|eligible|admissibles?"
    r"|only|seulement|restrict\w*|criteri\w+|must|the|des|les|applicant|student|exigee?s?",
    "french": r"nom|prenom|courriel|dossier|cote|moyenne|revenu|sexe|annee|heures|numero|candidat|etudes|statut"
    r"|matricule|lecteur|bourse|de|du",
}
# Negatives first. "Declined" is left out: it means refused in one system, and won but turned down in another.
_VALUES: dict[Meaning, str] = {
    "ineligible": r"(ineligible|inadmissible|irrecevable|disqualifi\w+|(non|not)[ -](admissible|eligible|recevable))s?",
    "withdrawn": r"withdrawn|withdrew|retiree?|retrait|desiste(e|ment)?|abandon(nee?)?",
    "alternate": r"alternate|wait[ -]?list(ed)?|waiting list|liste d'attente|suppleante?|reserve",
    "refused": r"0|no?|non|false|faux|refus(ee?|ed)?|rejet(ee?)?|reject(ed)?|denied|unsuccessful|(non|not|pas)[ -]"
    r"(retenue?|accordee?|octroyee?|admise?|offered|awarded|selected|funded|selectionnee?)",
    "awarded": r"1|y|yes|o|oui|true|vrai|accordee?|octroyee?|retenue?|admise?|acceptee?|approuvee?|laureate?|offerte?"
    r"|boursi(er|ere)|selectionnee?|awarded|offered|accepted|admitted|approved|selected|funded|granted|successful|winner",
    "active": r"acti(f|ve)|complete?d?|submitted|soumise?|admissible|eligible|recue?|received|valide?|recevable",
}


_SYNONYMS = (
    "f female woman femme feminin",
    "m h male man homme masculin",
    "y yes o oui true vrai",
    "n no non false faux",
)


def near_twins(values: Sequence[str]) -> list[tuple[str, str]]:
    """Each value that may be another way to write a commoner one, with that one. `values` are commonest first."""
    found = []
    for place, value in enumerate(values):
        if commoner := next((other for other in values[:place] if _are_alike(value, other)), None):
            found.append((value, commoner))
    return found


def _are_alike(one: str, other: str) -> bool:
    short, long = sorted((level_key(one).rstrip("."), level_key(other).rstrip(".")), key=len)
    is_initial = len(short) == 1 and short.isalpha() and long.startswith(short) and long.isalpha()
    return is_initial or misspells(one, other) or any({short, long} <= set(words.split()) for words in _SYNONYMS)


def speaks_of(heading: str, topic: str) -> bool:
    return bool(re.search(rf"\b(?:{_HEADINGS[topic]})\b", " ".join(words_in(heading))))


def words_in(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", heading).replace("°", "o ").replace("#", " no ")
    return re.sub(r"[\W_]+", " ", level_key(spaced)).split()


def usual_meaning(value: str) -> Meaning | None:
    key = level_key(value).replace("(e)", "").replace("·e", "")
    return next((meaning for meaning, pattern in _VALUES.items() if re.fullmatch(pattern, key)), None)
