"""Fit one of the parsers' networks again: `python -m tests.fit NAME`.

Every picture is generated from its seed. No real drawing, edit or benchmark image is used.
"""

import argparse

from tests.fit import convolutional, paint

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["paint", *convolutional.TASKS])
    parser.add_argument("--ablate", action="store_true", help="say what paint's features are worth")
    given = parser.parse_args()
    if given.name == "paint":
        (paint.ablate if given.ablate else paint.fit_all)(paint.measured())
    else:
        convolutional.fit(given.name, convolutional.examples_of(given.name))
