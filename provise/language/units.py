"""Units of length, as people spell them."""

_UNITS = {
    "mm": (0.001, "millimeter millimetre"),
    "cm": (0.01, "centimeter centimetre"),
    "m": (1.0, "meter metre"),
    "km": (1000.0, "kilometer kilometre"),
    "in": (0.0254, 'inch inches "'),
    "ft": (0.3048, "foot feet '"),
    "yd": (0.9144, "yard"),
}
METRES = {symbol: metres for symbol, (metres, _) in _UNITS.items()}
SYMBOLS = {
    spelling: symbol
    for symbol, (_, spellings) in _UNITS.items()
    for spelling in (symbol, *spellings.split())
}


def unit_symbol(spelling: str) -> str | None:
    """`Meters` gives `m`; anything that is not a unit of length gives None."""
    word = spelling.strip().lower().rstrip(".")
    return SYMBOLS.get(word) or (SYMBOLS.get(word[:-1]) if word.endswith("s") else None)
