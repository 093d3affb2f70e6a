"""When two spellings are one word."""

import re
import unicodedata
from collections.abc import Iterable


def tidy(word: str) -> str:
    """Without stray spaces or full-width letters, and with 7.0 as 7."""
    word = " ".join(unicodedata.normalize("NFKC", word).replace("\u200b", "").split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", word)


def folded(word: str) -> str:
    """Cat and cat are one word, but the single letters A and a are two."""
    word = tidy(word)
    return word.casefold().removesuffix(".") if len(word) > 1 else word


def spellings(words: Iterable[str]) -> dict[str, str]:
    """For each word, the way that it was spelled first."""
    first: dict[str, str] = {}
    return {word: first.setdefault(folded(word), tidy(word)) for word in dict.fromkeys(words)}


def words_in(name: str) -> list[str]:
    """Both "PassengerId" and "passenger_id" give ["passenger", "id"]."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W_]", name)]
