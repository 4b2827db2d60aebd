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


@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set r = range(9999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}",
        "{{ 9**(9**9) }}",
        "{{ question * 3000000 }}",
        "{{ 10**12 * [question] }}",
        "{{ question | center(2000000) }}",
        "{{ question.ljust(2000000) | length }}",
        "{{ [1] | slice(10**12) | list }}",
        "{% set n = namespace(s='x') %}{% for a in 'x' * 99 %}{% set n.s = n.s ~ n.s %}"
        "{% endfor %}",
        "{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(40) }}",
    ],
)
def test_a_prompt_has_a_limit_of_steps(template):
    with pytest.raises(InputError, match="over 1,000,000 steps"):
        render(template)


def test_the_limit_leaves_ordinary_templates_as_jinja_renders_them():
    template = (
        "{% macro m() %}<{{ caller() }}>{% endmacro %}{% call m() %}{{ 2**3 * 1.5 }}{% endcall %}"
        "{% filter upper | trim %} {{ '-' * 3 ~ question }} {% endfilter %}"
        "{% for n in [1, 2, 3] | select('odd') %}{{ n }}/{{ loop.length }},{% endfor %}"
        "{{ hints.obj | default(none) }} {{ (hints.subj or 0) is defined }} {{ 1000 * 1000000 }}"
    )
    assert render(template) == "<12.0>---WHY?1/2,3/2,None True 1000000000"
    assert len(render("{{ question }}", "x" * 400_000)) == 400_000
