"""What the rules can tell of a reply that may not be in English."""

import re

# Common English words that are no common words of its neighbours, unlike "is", "in", "so" or "of".
_ENGLISH = re.compile(
    r"the|and|or|but|not|it|its|this|that|these|those|there|they|you|are|were|be|been|has|have|"
    r"does|can|cannot|could|would|should|too|from|with|out|than|then|thus|hence|"
    r"therefore|because|since|while|which|what|if|however|although|between|about|only|all|both|"
    r"each|other|one|more|most|best|better|answer|correct|incorrect|wrong|right|left|near|far|"
    r"seems?|looks?|fits?|shows?|see|think|maybe|\w{3,}(ly|ing|est|ed)"
)
_SHARED = re.compile(r"is|in|so|of|an|was|on|to|at|as|by|for|we|option|total|image|point")
_LEAST_SHARE = 0.2  # Of its words. English has about a half, and other languages a few percent.
_FEWEST_WORDS = 2  # A single word, such as a thing's name, tells nothing.

FOREIGN_DENIAL = re.compile(
    r"\b(?:nicht|kein\w*|falsch\w*|niet|geen|fout|onjuist|pas|faux|fausse|não|no (?:es|son|hay)|"
    r"non è|incorrec?t[aoe]s?|fals[ao]|errad[ao]|sbagliat[ao]|errat[ao]|nie|błędn\w+|inte|ikke|"
    r"değil\w*|yanl\u0131ş\w*|tidak|bukan|salah|không|не|нет|невер\w+|неправ\w+|δεν|ليس\w*|لا|לא)\b|"
    r"[不没沒非错錯误誤]|排除|ない|ません|間違|아니|아닙|않|틀|नहीं|गलत|ไม่",
    re.IGNORECASE,
)


def is_english(text: str) -> bool:
    """True also where it has too few words to be in any language."""
    letters = re.findall(r"[^\W\d_]", text)
    if 2 * sum(not letter.isascii() for letter in letters) > len(letters):
        return False
    words = [w for w in re.findall(r"[^\W\d_]{2,}", text.lower()) if not _SHARED.fullmatch(w)]
    known = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    return len(words) < _FEWEST_WORDS or known >= _LEAST_SHARE * len(words)
