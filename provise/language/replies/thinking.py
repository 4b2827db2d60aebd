"""Take a model's reasoning out of its reply. What it only thought of is never its answer."""

import re

_NAME = (
    r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|reflection|scratch_?pad|"
    r"(?:chain_of|inner)_(?:thought|monologue))"
)
_MARK = re.compile(
    rf"(?P<opens><{_NAME}(?: [^<>]{{0,200}})?>|[\[◁]{_NAME}[\]▷]|<\|{_NAME}\|>|"
    rf"<\|(?:begin|start)_(?:of_)?{_NAME}\|>|<\|{_NAME}_(?:begin|start)\|>|<\|channel\|?>{_NAME}|"
    rf"<details type=.{_NAME}|\Aanalysis(?=(?-i:[A-Z]))|\AThinking\.\.\.|"
    rf"\AHere is my thought process:)|"
    rf"</{_NAME}\s*>|[\[◁]/{_NAME}[\]▷]|<\|/{_NAME}\|>|<\|end_(?:of_)?{_NAME}\|>|"
    rf"<\|{_NAME}_end\|>|<\|channel\|>final(?:<\|message\|>)?|<channel\|>|assistantfinal|"
    rf"\.\.\.done thinking\.|Here is my response:|</details>",
    re.IGNORECASE,
)
_FENCED = re.compile(rf"```{_NAME}\n.*?(?:```|\Z)", re.IGNORECASE | re.DOTALL)
# Under a heading, it runs up to the answer's. "Reasoning" also heads the grounds for an answer.
_HEADED = re.compile(
    r"^[#*> ]{0,9}(?:thinking|thoughts?|scratchpad)(?: process)?[* ]{0,9}(?::|$).*?"
    r"(?=(?-i:Answer|ANSWER)\**:|final answer|\\boxed|<answer>|^[#* ]{0,9}"
    r"(?:answer|conclusion|response|the (?:correct )?answer is)\b|\Z)",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


def without_reasoning(reply: str) -> str:
    """Reasoning that is never closed runs to the end. One that is never opened, because the chat
    template did that, runs from the start.
    """
    reply, start = reply.strip(), 0
    kept: list[str] = []
    opened: list[str] = []
    for mark in _MARK.finditer(reply):
        name = re.sub(r"\W| .*", "", mark[0].lower())
        if mark["opens"]:
            if not opened:
                kept.append(reply[start : mark.start()])
            opened.append(name)
        elif opened:  # A tag closes its own, with all inside it. Any other mark closes all.
            del opened[opened.index(name) if name in opened else 0 :]
        elif name == "details":
            continue
        else:
            kept.clear()
        start = mark.end()
    said = "\n".join(kept if opened else [*kept, reply[start:]])
    return _HEADED.sub("", _FENCED.sub("", said)).strip()
