"""Numbers with their units, as people write them. Each is read whole, or marked as unreadable."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from text_to_num import alpha2digit, text2num

from provise.core.answers import Quantity
from provise.language.units import METRES, SYMBOLS, known_unit, unit_name

DEGREES, PERCENT = "°", "%"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10, "twelfth": 12, "sixteenth": 16}
_PARTS |= {"hundredth": 100, "thousandth": 1000}
NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
_IMPERIAL = ("in", "ft", "yd", "mi")
_MOST_DIGITS = 30

_SMALL = "|".join(NUMBER_WORDS)
_LARGE = "hundred|thousand|million|billion"
_WORD = rf"(?:{_SMALL}|thirty|forty|fifty|sixty|seventy|eighty|ninety|{_LARGE})\b"
_AND = r"(?:(?<=hundred)|(?<=thousand)|(?<=illion))(?:,? and|,)? "
_IN_WORDS = rf"(?:a (?={_LARGE}))?{_WORD}(?:(?:[ -]|{_AND}){_WORD}){{0,20}}"
_DIGITS = r"(?>[1-9]\d{0,2}(?: \d{3})+(?![\d/])(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)"
_POWER = r"(?:e| ?[×x] ?10\^(?P<bracket>[{(])?)(?P<power>[-+]?\d\d?)(?!\d)(?(bracket)[})])"
_TOLERANCE = r" ?(?:±|\+/-) ?\d+(?:\.\d+)?"
# "About a metre" is a length; "in a yard" is not.
_ARTICLE = (
    r"a(?= dozen\b)|(?:^|(?<=about )|(?<=around )|(?<=ly )|(?<=almost )|(?<=\bis )|(?<=: ))"
    r"an?(?= (?:(?:centi|milli)?met(?:er|re)|foot|inch|yard)\b(?! of| stick))"
)
_WHOLE = rf"{_DIGITS}|{_IN_WORDS}(?: point(?: (?:oh\b|{_WORD}))+)?"
_NAMED_PART = rf"(?:an?|{_SMALL}|\d\d?)[ -](?:{'|'.join(_PARTS)})s?\b"
_SLASHED = r"\d+(?:\.\d+)? ?/ ?\d+(?:\.\d+)?"
_PART = rf"{_SLASHED}|{_NAMED_PART}|(?:half|quarter)\b"
_AMOUNT = re.compile(
    r"(?<![a-z\d])(?<![a-z\d]_)(?P<minus>(?<![\w)'\"°%])-|minus |negative )?"
    rf"(?:(?P<part>{_PART})|(?P<whole>{_WHOLE})"
    rf"(?:[ -]and[ -]|[ -](?={_SLASHED})| (?={_NAMED_PART}))(?P<added>{_PART})|"
    rf"(?P<plain>{_WHOLE})(?:{_POWER})?|{_ARTICLE})"
    rf"(?:(?: an?)?[ -](?P<scale>{'|'.join(_SCALES)})\b)?(?:{_TOLERANCE})?",
    re.IGNORECASE,
)
_USUAL_UNITS = (*METRES, DEGREES, PERCENT)
_SPELLINGS = [name + "s?" * (len(name) > 1) for name in SYMBOLS if SYMBOLS[name] in _USUAL_UNITS]
_ANY_UNIT = rf"(?:{'|'.join(_SPELLINGS)}|per cent)(?:(?<![a-z])|(?![a-z]))"
_PREPOSITION = r"in (?!(?:tall|long|wide|high|deep|away|apart|from|or|and|to|in)\b)[a-z]"
_UNIT = re.compile(
    rf"(?:(?: of)? an? | ?(?P<bracket>\()(?:in )?| in |[ -]?)(?!{_PREPOSITION})"
    rf"(?P<unit>{_ANY_UNIT})"
    rf"(?(bracket)\))(?: and (?P<part>{_NAMED_PART})(?!(?: of)?(?: an?)? {_ANY_UNIT}))?"
    rf"(?:{_TOLERANCE} ?(?:{_ANY_UNIT})?)?",
    re.IGNORECASE,
)
_OTHER_UNIT = re.compile(
    r"(?:(?: of)? an? |[ -]?)(?P<unit>(?:(?:square|sq\.?|cubic|cu\.?|degrees?|deg) |° ?)?[^\W\d_]++"
    r"(?:\^\{[23]\}|\^?[23]\b| Hg)?(?:(?: ?/ ?| per )[^\W\d_]++)?)",
    re.IGNORECASE,
)
_BEFORE_SMALLER = re.compile(r",? and |,? |(?<=')-|(?<=[a-z'])", re.IGNORECASE)

# Between two numbers, these make a range, a formula or a number that was misspelt.
_JOINS = re.compile(
    r"[ {}]*|[:_.]|[ (){}]*(?:[-–—~+×x/^·÷]|to|by|over|times|divided by|plus|minus|point)[ (){}]*",
    re.IGNORECASE,
)
_SPOILS_WHAT_FOLLOWS = re.compile(
    r"(?:[√π^×/÷±<≤≥]|(?<![-=])>|[<>]=|\\[a-z]+|\b(?:sqrt|root of|twice|double|at (?:least|most)|"
    r"up to|several|few)|(?<!just )(?<!little )(?<!slightly )\b(?:over|under))[ ({]*\Z",
    re.IGNORECASE,
)
_SPOILS_WHAT_PRECEDES = re.compile(
    rf"\)? ?[\^π√\\×/÷半万千百]|\+|\.\\|(?<=[a-z])\d|(?<=\d)[a-z]|[ -](?:(?:{'|'.join(_PARTS)})s?|"
    r"squared?|cubed|cubic|sq|per|pi|odd|something|or (?:more|less|fewer)|"
    r"and a (?:bit|little|half|quarter)|and(?: an?)?(?=\W*\Z)|point(?=\W*\Z))\b",
    re.IGNORECASE,
)
_COUNTS_NOTHING = re.compile(r"(?<=\d)(?:st|nd|rd|th|-?D)\b|(?<=ty)[ -](?:first|second)\b")
_NEAR = 40  # Characters on either side of a number that can change its sense.


@dataclass(frozen=True)
class Numeral:
    """`value` is None if it cannot be read whole."""

    start: int
    end: int
    value: Fraction | None
    unit: str | None = None


def with_digits(words: str) -> str:
    """`twenty-one cows` gives `21 cows`."""
    words = re.sub(r"(?<=[a-z])(?<!ty)-(?=[a-z])", " - ", words)  # "three-five" is two numbers.
    return str(alpha2digit(words, "en", threshold=0))


OtherUnit = Callable[[str], str | None]


def numerals(text: str, other_unit: OtherUnit = lambda spelling: None) -> list[Numeral]:
    """Their units are lengths, `DEGREES`, `PERCENT`, and any that `other_unit` gives a name."""
    found: list[Numeral] = []
    for numeral in _measures(text, other_unit):
        near = text[max(numeral.start - _NEAR, 0) : numeral.start]
        spoilt = _SPOILS_WHAT_FOLLOWS.search(near) or (numeral.unit and near.endswith("point "))
        if found and _are_joined(found[-1], numeral, text[found[-1].end : numeral.start]):
            first = found.pop()
            found.append(Numeral(first.start, numeral.end, None, numeral.unit or first.unit))
        elif spoilt or _SPOILS_WHAT_PRECEDES.match(text, numeral.end):
            found.append(replace(numeral, value=None))
        else:
            found.append(numeral)
    return found


def unusual_unit(spelling: str) -> str | None:
    """A unit of the table that `numerals` does not look for by itself."""
    return None if (unit := known_unit(spelling)) in _USUAL_UNITS else unit


def whole_quantity(text: str) -> Quantity | None:
    """`thirty`, `5 ft 6 in` or `1,200 rpm`: one number, and whatever follows it as its unit."""

    def any_unit(spelling: str) -> str | None:
        return unusual_unit(spelling) if known_unit(spelling) else spelling

    text = text.strip().removeprefix("+")
    found = numerals(text, any_unit)
    if len(found) != 1 or found[0].start or found[0].value is None:
        return None
    unit = (found[0].unit or "") + text[found[0].end :].strip(" .")
    return Quantity(value=float(found[0].value), unit=unit_name(unit) or None)


def _are_joined(first: Numeral, second: Numeral, gap: str) -> bool:
    share_a_unit = gap in (" and ", " or ") and second.unit and not first.unit
    return bool(share_a_unit or (len(gap) < _NEAR and _JOINS.fullmatch(gap)))


def _measures(text: str, other_unit: OtherUnit) -> Iterator[Numeral]:
    place = 0
    while amount := _AMOUNT.search(text, place):
        numeral = _with_unit(amount)
        spelt = _OTHER_UNIT.match(text, amount.end())
        if spelt and (unit := other_unit(re.sub("[{}]", "", spelt["unit"]))):
            numeral = Numeral(amount.start(), spelt.end(), _readable(amount), unit)
        while longer := _with_smaller_unit(text, numeral):
            numeral = longer
        place = numeral.end
        if not _COUNTS_NOTHING.match(text, amount.end()):
            yield numeral


def _readable(amount: re.Match[str]) -> Fraction | None:
    try:
        return _value(amount)
    except (ValueError, ZeroDivisionError):
        return None


def _with_unit(amount: re.Match[str]) -> Numeral:
    text, start, value = amount.string, amount.start(), _readable(amount)
    spelt = _UNIT.match(text, amount.end())
    if not spelt or _closes_quotation(text[max(start - _NEAR, 0) : start], spelt["unit"]):
        return Numeral(start, amount.end(), value)
    if value is not None and spelt["part"]:
        value += _part(spelt["part"])
    return Numeral(start, spelt.end(), value, known_unit(spelt["unit"]))


def _closes_quotation(before: str, mark: str) -> bool:
    return mark in "'\"" and bool(re.search(rf"(?<!\w){mark}[^{mark}]*\Z", before))


def _with_smaller_unit(text: str, larger: Numeral) -> Numeral | None:
    """`5 ft 6 in`, `5'6` and `1 m and 20 cm`, in the smaller unit."""
    gap = larger.unit in METRES and _BEFORE_SMALLER.match(text, larger.end)
    if not (gap and (amount := _AMOUNT.match(text, gap.end()))):
        return None
    smaller = _with_unit(amount)
    unit = smaller.unit or ("in" if larger.unit == "ft" and len(gap[0]) < 2 else None)
    if unit not in METRES or (unit in _IMPERIAL) != (larger.unit in _IMPERIAL):
        return None
    if (ratio := round(METRES[str(larger.unit)] / METRES[unit])) <= 1:
        return None
    if larger.value is None or smaller.value is None:
        return Numeral(larger.start, smaller.end, None, unit)
    if larger.value % 1 or not 0 <= smaller.value < ratio:
        return None
    return Numeral(larger.start, smaller.end, larger.value * ratio + smaller.value, unit)


def _value(amount: re.Match[str]) -> Fraction:
    if amount["part"]:
        value = _part(amount["part"])
    elif amount["added"]:
        whole, part = _number(amount["whole"]), _part(amount["added"])
        if whole % 1 or part >= 1:
            raise ValueError("this is not a mixed number")
        value = whole + part
    else:
        value = _number(amount["plain"] or "1") * Fraction(10) ** int(amount["power"] or 0)
    return value * _SCALES.get((amount["scale"] or "").lower(), 1) * (-1 if amount["minus"] else 1)


def _part(text: str) -> Fraction:
    if "/" in text:
        above, below = map(_number, text.split("/"))
        return above / below
    *count, name = re.split("[ -]", text.lower())
    parts = _number(count[0]) if count and count[0] not in ("a", "an") else Fraction(1)
    return parts / _PARTS[name.removesuffix("s")]


def _number(text: str) -> Fraction:
    if re.search(r"\d", text):
        return _decimal(text.replace(" ", ""))
    whole, _, rest = text.lower().removeprefix("a ").replace(",", "").partition(" point ")
    words = rest.replace("oh", "zero").split()
    if not set(words) <= set(NUMBER_WORDS[:10]):  # "Point twenty five".
        if "zero" in words or re.search(_LARGE, rest):
            raise ValueError("these are no decimals")
        words = [rest]
    return Fraction(f"{text2num(whole, 'en')}." + "".join(str(text2num(w, "en")) for w in words))


def _decimal(digits: str) -> Fraction:
    """A comma groups thousands wherever it can, and is otherwise a decimal point."""
    if len(digits) > _MOST_DIGITS:
        raise ValueError("it has too many digits")
    if re.fullmatch(r"(?!0)\d{1,3}(,\d{3})+(\.\d+)?", digits):
        return Fraction(digits.replace(",", ""))
    if re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d+|\.\d{3})", digits):
        digits = digits.replace(".", "")
    return Fraction(digits.replace(",", "."))
