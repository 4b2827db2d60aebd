import pytest

from provise.core.errors import InputError
from provise.drawings.graph import Graph, compile_graph

SCENE = {"id": "scene", "use": "align"}
MARKS = {"id": "marks", "use": "find_marks", "params": {"colour": "$dot"}}
PATCH = {"id": "patch", "use": "find_patch"}
POINT = {"id": "point", "use": "patch_centre"}


def compiled(*steps):
    return compile_graph(Graph(steps=steps), {"dot": "#00FFFF"})


def test_inputs_default_to_the_step_of_their_name():
    parser = compiled(SCENE, MARKS, PATCH, POINT)
    assert (parser.kind, parser.steps[2].inputs) == ("points", ("marks",))


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([SCENE, MARKS | {"use": "find_mark"}], "step 'marks': unknown component.*'find_marks'"),
        ([SCENE, SCENE], "step 'scene': that id is already taken"),
        ([MARKS, SCENE], "step 'marks': .*'scene' is not an earlier step"),
        (
            [SCENE, MARKS | {"inputs": {"scene": "drawn"}}],
            "takes Scene.*Picture. Connect it to scene",
        ),
        ([SCENE, MARKS | {"inputs": {"image": "scene"}}], "step 'marks': unknown input"),
        ([SCENE, MARKS | {"params": {}}], "step 'marks': `colour` is missing"),
        ([SCENE, MARKS | {"params": {"colour": "teal"}}], "step 'marks': `colour`.*'teal'"),
        ([SCENE, MARKS | {"params": {"colour": "$star"}}], "step 'marks': unknown mark 'star'"),
        ([SCENE | {"params": {"speed": 1}}], "step 'scene': `speed` is not known"),
        ([SCENE, MARKS, PATCH], "step 'patch': the last step must give.*patch_centre"),
    ],
)
def test_an_error_names_the_step_and_the_mend(steps, message):
    with pytest.raises(InputError, match=message):
        compiled(*steps)
