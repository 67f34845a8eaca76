"""The surrogate for each word of a record's names."""

from collections.abc import Iterable, Iterator
from itertools import count

import regex

from leakgauge.anonymize.surrogates.characters import keyed_random, match_case, scramble
from leakgauge.anonymize.surrogates.leak_check import LeakCheck
from leakgauge.anonymize.surrogates.locales import Locale
from leakgauge.anonymize.surrogates.name_pools import pool_for, surnames
from leakgauge.text.languages import ALL_LANGUAGES
from leakgauge.text.name_words import COURTESY_TITLES, SAFE_SUFFIXES, TITLE_IN_NAME
from leakgauge.text.normalization import fold

# O'Brien is one word; the 's of a possessive is no part of one. Chinese names have no spaces to part them at.
WORD = r"\p{Han}|(?:\b[OoDd]['’](?=\p{L}{2}))?(?<!\w['’](?=[sS]\b))\p{L}[[\p{L}\p{M}]--\p{Han}]*"
_WORD = regex.compile(WORD, regex.V1)
_TITLE_IN_NAME = regex.compile(rf"\b{TITLE_IN_NAME}")


def identifying_words(name: str, locale: Locale) -> list[regex.Match[str]]:
    """The words of a person's name without titles, particles and suffixes, unless it has no others."""
    found = list(_WORD.finditer(name))
    in_titles = {at for title in _TITLE_IN_NAME.finditer(name) for at in range(*title.span())}

    def is_title(index: int) -> bool:
        """The same words are names in "Med Ali", "Signore, Anna" and "Anna Signore Rossi"."""
        word = found[index]
        lower = word[0].lower()
        if lower in ALL_LANGUAGES.title_parts:
            return not locale.is_english and word.start() in in_titles
        if lower in COURTESY_TITLES:
            before = found[index - 1][0] if index else ""
            follows_a_name = len(before) > 1 and not before.islower() and before.lower() not in locale.kept_titles
            if follows_a_name or name.startswith(",", word.end()):
                return False
        return lower in locale.kept_titles

    def is_filler(index: int, word: str) -> bool:
        lower = word.lower()
        return (
            (index < len(found) - 1 and is_title(index))
            or (lower in SAFE_SUFFIXES and index > 0)
            or (word in locale.kept_particles and 0 < index < len(found) - 1)
        )

    return [word for index, word in enumerate(found) if not is_filler(index, word[0])] or found


class NameMap:
    """A word gets the same surrogate in every record of a language, unless this record already uses it."""

    def __init__(self, key: bytes, leak_check: LeakCheck, people: Iterable[str], locale: Locale) -> None:
        self.locale = locale
        self._key = key
        self._leak_check = leak_check
        self._chosen: dict[str, str] = {}
        self._in_use = set(leak_check.words)
        self._names_by_initial: dict[tuple[str, str], str] = {}
        for person in people:
            parts = [fold(word[0]) for word in identifying_words(person, locale)]
            for part in parts[:-1]:
                if len(part) > 1:
                    self._names_by_initial.setdefault((part[0], parts[-1]), part)

    def surrogate_for(self, word: str) -> str:
        folded = fold(word) or word
        if folded not in self._chosen:
            self._choose(folded, next(name for name in self._candidates(folded) if self._is_free(name)))
        return match_case(self._chosen[folded], word)

    def name_for_initial(self, initial: str, surname: str) -> str | None:
        """The N of "N. Vance", if the record also has "Nora Vance"."""
        return self._names_by_initial.get((fold(initial), fold(surname)))

    def accept_proposal(self, name: str, surrogate: str) -> bool:
        """Take over an LLM's choice word by word. False if it goes against an earlier one or keeps a real name."""
        old = [fold(word[0]) for word in identifying_words(name, self.locale)]
        new = [word[0] for word in identifying_words(surrogate, self.locale)]
        if not new or any(len(word) > 1 and fold(word) in self._leak_check.words for word in new):
            return False
        pairs = (
            list(zip(old, new, strict=True)) if len(old) == len(new) else list(zip(old[-1:], new[-1:], strict=False))
        )
        if any(fold(self._chosen.get(word, other)) != fold(other) for word, other in pairs):
            return False
        for word, other in pairs:
            self._choose(word, other.title() if other.isupper() else other)
        return True

    def adopt(self, word: str, surrogate: str) -> None:
        """Give a word the surrogate that it has in a typed cell."""
        self._choose(fold(word) or word, surrogate)

    def _choose(self, folded: str, name: str) -> None:
        self._chosen[folded] = name
        self._in_use.add(fold(name))

    def _is_free(self, name: str) -> bool:
        return fold(name) not in self._in_use and self._leak_check.is_safe(name)

    def _candidates(self, folded: str) -> Iterator[str]:
        random = keyed_random(self._key, "word", folded)
        pool = pool_for(folded, self.locale.profile.faker_locales)
        for _ in range(10):
            yield random.choice(pool) if pool else scramble(folded, random)
        # A long record can use up any list.
        for length in count(4):
            yield random.choice(pool or surnames())[:3] + random.choice(pool or surnames()).lower()
            yield scramble("x" * length, random)
