"""Suggests what a misspelled word may have meant."""

import difflib
from collections.abc import Iterable


def closest_match(word: str, choices: Iterable[str], cutoff: float = 0.65) -> str | None:
    """Find the choice that is spelled most like the word, ignoring case."""
    by_spelling: dict[str, str] = {}
    for choice in choices:
        by_spelling.setdefault(choice.lower(), choice)
    matches = difflib.get_close_matches(word.lower(), by_spelling, n=1, cutoff=cutoff)
    return by_spelling[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.65) -> str | None:
    """Build the sentence that suggests the closest choice. None if no choice is close."""
    match = closest_match(word, choices, cutoff)
    return match and f"Did you mean {match}?"


def similarity(first: str, second: str) -> float:
    """Score how alike two words are spelled, from 0 to 1, ignoring case."""
    return difflib.SequenceMatcher(None, first.lower(), second.lower()).ratio()
