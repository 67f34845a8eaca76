"""The words of a person's name that name nobody."""

_TITLES = "mr mrs ms miss mx dr prof professor doctor sir dame madam rev hon herr frau mme mlle sra"
_PARTICLES = "jr sr ii iii iv phd md esq de del della der den da di du van von bin ibn and of the"

TITLES = frozenset(_TITLES.split())
PARTICLES = frozenset(_PARTICLES.split())
