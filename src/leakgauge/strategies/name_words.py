"""The words of a person's name that name nobody."""

_TITLES = "mr mrs ms miss mx dr prof professor doctor judge sir madam herr frau mme mlle sra"
_PARTICLES = "and bin da de del della den der di du ibn of the van von"
_SUFFIXES = "esq ii iii iv jr md phd sr"

TITLES = frozenset(_TITLES.split())
PARTICLES = frozenset(_PARTICLES.split())
SUFFIXES = frozenset(_SUFFIXES.split())
