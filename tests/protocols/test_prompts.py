import pytest

from provise.core.errors import InputError
from provise.core.samples import Question
from provise.protocols.prompts import Prompt


def render(template, text="Why?"):
    question = Question(id="q", task="t", text=text, kind="count", hints={"subj": "cat"})
    return Prompt(template, {"dot": "#00FFFF"}).render(question)


def test_what_a_prompt_can_say():
    assert render("{{ question }} {{ hints.subj }} {{ marks.dot }}") == "Why? cat cyan (#00FFFF)"


def test_a_benchmarks_text_stays_text():
    assert render("{{ question }}", "{{ 7 * 7 }} <b>") == "{{ 7 * 7 }} <b>"


@pytest.mark.parametrize(
    "template",
    [
        "{{ answer }}",
        "{% if false %}{{ metadata }}{% endif %}",
        "{{ hints.solution }}",
        "{{ marks.star }}",
        "{{ question.__class__.__mro__ }}",
        "{{ [1, 2] | random }}",
        "{% include 'other' %}",
        "{{ question",
    ],
)
def test_an_unknown_or_unsafe_name_fails(template):
    with pytest.raises(InputError, match="prompt"):
        render(template)
