"""LaTeX, Markdown and typographer's characters as plain text, with no two numbers run together."""

import re
from unicodedata import normalize

_CHARACTERS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2212", "-")
    | dict.fromkeys("\r\u200b\u2060\ufeff", "")
    | {"\u00ba": "°", "\u02da": "°", "\u2044": "/", "\u066b": ".", "\u066c": ",", "。": ". "}
)
_COMMANDS = {
    **dict.fromkeys(("times", "cdot"), "×"),
    **dict.fromkeys(("le", "leq", "lt"), "<"),
    **dict.fromkeys(("ge", "geq", "gt"), ">"),
    **dict.fromkeys(("left", "right", "displaystyle", "bf", "rm", "!"), ""),
    **dict.fromkeys(("quad", "qquad", ",", ";", ":", " "), " "),
    **dict.fromkeys("()[]", ""),
} | {"approx": "≈", "sim": "~", "pm": "±", "div": "/", "degree": "°", "prime": "'", "%": "%"}
_RAISED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+([/\u2044][₀-₉])?")  # A power, or a fraction's top.
_STYLED = re.compile(r"\\(?:text\w*|math\w+|mbox|num|si|unit|scalar|distance_unit)\s*\{([^{}]*)\}")
_WITH_UNIT = re.compile(r"\\(?:SI|qty)\{([^{}]*)\}\{([^{}]*)\}")
_FRACTION = re.compile(r"\\(?:[dtcs]|nice)?frac\s*(?:\{([^{}]*)\}|(\d))\s*(?:\{([^{}]*)\}|(\d))")
_REWRITES = [
    (re.compile(pattern, re.MULTILINE), plain)
    for pattern, plain in (
        (r"\^(?:\\circ\b|\{\\circ\})", "°"),
        (r"\{([.,])\}", r"\1"),
        (r"~~[^~\n]{1,200}~~|^ {0,3}> |</?(?:b|i|u|em|strong|code|p)>", ""),
        (r"(?<=\d)\*\*(?=\d)", "^"),
        (r"(?<=[\d)]) ?\* ?(?=[\d(])", "×"),
        (r"\*+|(?<!\w)_+|(?<!_)_++(?!\w)|```[a-z]*|[`$]", ""),
        (r"~(?! ?\.?\d)", " "),
        (r"(?<=\d)''", '"'),
        (r"[ \t]+", " "),
    )
]
# Symbols with an operator between them. A letter there is a variable, and no choice's label.
# A dash or a sign beside a number is left alone, as in "B - 3 cups" and "B = 3".
_TERM = r"\(?(?:\\[A-Za-z]+|\b(?![aI] [a-z]{2})\d{0,9}[A-Za-z\u0391-\u03c9]\b|\b\d{1,9}\b)\)?"
FORMULA = re.compile(
    rf"(?![A-Z]\)? ?[-=] ?\d|\([A-Z]\) ?[-=] ?\d){_TERM}(?: ?[-+=×/^<>] ?{_TERM})+|"
    r"\\(?!boxed|fbox)[A-Za-z]+ ?\{? ?[A-Z]\b"
)


def plain(text: str) -> str:
    # Unicode's own plain form of 2½ is 21/2, and that of 10³ is 103.
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    text = _RAISED.sub(lambda found: (" " if found[1] else "^") + found[0], text)
    text = normalize("NFKC", text.translate(_CHARACTERS)).translate(_CHARACTERS)
    text = _WITH_UNIT.sub(lambda found: f"{found[1]} " + found[2].replace("\\", ""), text)
    text = re.sub(r"\\([a-z]+|.)", lambda found: _COMMANDS.get(found[1], found[0]), text)
    for _ in range(2):  # One style may hold another.
        text = _STYLED.sub(r" \1 ", text)
    text = _FRACTION.sub(_fraction, text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def _fraction(found: re.Match[str]) -> str:
    parts = [part.strip() for part in found.groups() if part is not None]
    simple = all(re.fullmatch(r"[\d.]+", part) for part in parts)
    gap = " " * found.string[found.start() - 1 : found.start()].isalnum()
    return gap + "/".join(part if simple else f"({part})" for part in parts)
