"""Words that stand around names, or in place of them."""

_TITLES = "mr mrs ms miss mx dr prof professor sir dame lord lady rev mme mlle herr frau sr sra"
_SUFFIXES = "jr sr ii iii iv md phd esq rn"
_PARTICLES = "al bin binti da das de del della den der di dos du el ibn la le ten ter van von"
# What follows "Dear" or fills a name field when there is no name.
_NOT_NAMES = """admin agent all applicant board caller client colleague colleagues committee customer customers diary
    doctor editor everyone friend friends guest hiring justice madam manager member members parent parents patient
    president reader resident secretary sir sirs speaker staff student support system team tenant the user valued"""
_NO_VALUE = """n/a na none null nil nan unknown undefined empty blank missing redacted hidden true false yes no tbd
    required optional invalid incorrect wrong expired string str int text pending same
    other not user username password token"""
_KINDS_OF_BODY = """administrative agency appeal authority board clinic commission committee company council court
    department government hospital ministry municipality office police registry school tribunal university"""

TITLES = frozenset(_TITLES.split())
SUFFIXES = frozenset(_SUFFIXES.split())
PARTICLES = frozenset(_PARTICLES.split())
NOT_NAMES = frozenset(_NOT_NAMES.split())
NO_VALUE = frozenset(_NO_VALUE.split())
KINDS_OF_BODY = frozenset(_KINDS_OF_BODY.split())
