"""Units of any measure. Those in the table convert; any other equals only itself."""

import math
import re
from unicodedata import normalize

# For each measure: symbol → (its size in the first unit, other spellings).
_MEASURES: dict[str, dict[str, tuple[float, str]]] = {
    "length": {
        "m": (1, "meter metre"),
        "mm": (0.001, "millimeter millimetre"),
        "cm": (0.01, "centimeter centimetre"),
        "dm": (0.1, "decimeter decimetre"),
        "km": (1000, "kilometer kilometre"),
        "μm": (1e-6, "micron micrometer micrometre"),
        "in": (0.0254, 'inch inches "'),
        "ft": (0.3048, "foot feet '"),
        "yd": (0.9144, "yard"),
        "mi": (1609.344, "mile"),
    },
    "area": {
        "m2": (1, "sqm squaremeter squaremetre"),
        "cm2": (1e-4, "sqcm squarecentimeter squarecentimetre"),
        "ft2": (0.3048**2, "sqft squarefoot squarefeet"),
        "in2": (0.0254**2, "sqin squareinch squareinches"),
    },
    "volume": {
        "l": (1, "liter litre"),
        "ml": (1e-3, "milliliter millilitre cc cm3 cubiccentimeter cubiccentimetre"),
        "m3": (1e3, "cubicmeter cubicmetre"),
        "ft3": (1e3 * 0.3048**3, "cuft cubicfoot cubicfeet"),
    },
    "mass": {
        "kg": (1, "kilogram kilo"),
        "g": (1e-3, "gram"),
        "lb": (0.45359237, "pound"),
        "oz": (0.45359237 / 16, "ounce"),
    },
    "time": {
        "s": (1, "sec second"),
        "ms": (1e-3, "millisecond"),
        "min": (60, "minute"),
        "h": (3600, "hr hour"),
    },
    "speed": {
        "m/s": (1, "meterspersecond metrespersecond"),
        "km/h": (1 / 3.6, "kmh kph kilometersperhour kilometresperhour"),
        "mph": (0.44704, "milesperhour"),
    },
    "pressure": {
        "Pa": (1, "pascal"),
        "kPa": (1e3, "kilopascal"),
        "MPa": (1e6, "megapascal"),
        "bar": (1e5, ""),
        "mbar": (100, "millibar hpa"),
        "psi": (6894.757, ""),
        "atm": (101325, "atmosphere"),
        "mmHg": (133.322, ""),
    },
    "angle": {"°": (1, "deg degree"), "rad": (180 / math.pi, "radian")},
    "temperature": {
        "°C": (1, "c degc celsius degreecelsius degreescelsius degreesc"),
        "°F": (5 / 9, "f degf fahrenheit degreefahrenheit degreesfahrenheit degreesf"),
    },
    "voltage": {"V": (1, "volt"), "mV": (1e-3, "millivolt")},
    "share": {"%": (1, "percent")},
}
_FREEZING = {"°F": 32}  # What a scale reads where the first of its measure reads 0.
_UNITS = {
    symbol: (measure, size)
    for measure, units in _MEASURES.items()
    for symbol, (size, _) in units.items()
}
SYMBOLS = {
    spelling.lower(): symbol
    for units in _MEASURES.values()
    for symbol, (_, spellings) in units.items()
    for spelling in (symbol, *spellings.split())
}
METRES = {symbol: size for symbol, (size, _) in _MEASURES["length"].items()}
_NAMED = re.compile(r"\b(?:in|how many) (?=((?:[^\s,;:?!()]+ ?){1,3}))|\(([^()]{1,20})\)", re.I)
_NO_UNIT = re.compile(r"[A-Zcf]|second")  # These name a choice or a picture.
_LENGTH_WORDS = re.compile(
    r"\b(distance|length|width|height|depth|diameter|radius|thickness|gap|clearance|apart|"
    r"how (far|wide|tall|high|deep|thick|close)|how long (is|are))\b"
)
_OTHER_WORDS = re.compile(
    r"\b(gauge|dial|scale|\w+meter|display|clock|reads?|reading|value|pressure|temperature|"
    r"speed|fast|weigh[st]?|heavy|mass|volume|capacity|area|angle|ratio|fraction|percent\w*|"
    r"price|cost|time|age|old|voltage|current|how (many|much))\b|\bin (?!the\b)[^\s.?]+[.?]?$"
)


def _squeezed(spelling: str) -> str:
    return re.sub(r"[\s.^]", "", normalize("NFKC", spelling.replace("º", "°"))).lower()


def known_unit(spelling: str) -> str | None:
    """`Kilograms` gives `kg`, and `m²` gives `m2`. A unit that is not in the table gives None."""
    word = _squeezed(spelling)
    return SYMBOLS.get(word) or SYMBOLS.get(word.removesuffix("s"))


def length_unit(spelling: str) -> str | None:
    """As `known_unit`, for lengths alone."""
    return unit if (unit := known_unit(spelling)) in METRES else None


def unit_name(spelling: str) -> str:
    """One spelling for a unit, whether or not it is in the table."""
    word = _squeezed(spelling)
    return known_unit(spelling) or (word.removesuffix("s") if len(word) > 3 else word)


def converted(value: float, unit: str | None, wanted: str | None) -> float | None:
    """The value in another unit, or None if the two measure different things."""
    if unit == wanted:
        return value
    if unit not in _UNITS or wanted not in _UNITS or _UNITS[unit][0] != _UNITS[wanted][0]:
        return None
    scale = _UNITS[unit][1] / _UNITS[wanted][1]
    return (value - _FREEZING.get(unit, 0)) * scale + _FREEZING.get(wanted, 0)


def asked_unit(question: str) -> str | None:
    """The one unit of the table that a question asks for: "in bar", "how many litres", "(kg)"."""
    found = set()
    for match in _NAMED.finditer(question):
        words = (match[1] or match[2]).split()
        starts = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        units = (known_unit(start) for start in starts if not _NO_UNIT.fullmatch(start))
        found.add(next(filter(None, units), None))
    units_named = set(filter(None, found))
    return units_named.pop() if len(units_named) == 1 else None


def other_unit(question: str) -> str | None:
    """The unit that is asked for, if it is no length and the question speaks of none."""
    unit = asked_unit(question)
    is_length = unit in METRES or _LENGTH_WORDS.search(question.lower())
    return None if is_length else unit


def may_ask_length(question: str) -> bool:
    """False where the unit that is asked for, or else the wording, is that of another measure."""
    if unit := asked_unit(question):
        return unit in METRES
    text = question.lower().strip()
    return bool(_LENGTH_WORDS.search(text) or not _OTHER_WORDS.search(text))
