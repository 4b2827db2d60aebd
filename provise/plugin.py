"""What another package needs in order to add components, painters, metrics, providers and tools.

Name the module that registers them under the entry-point group `provise.plugins`.
"""

from provise.core.answers import (
    Boolean,
    Box,
    Boxes,
    Choice,
    Count,
    Direction,
    Mask,
    Points,
    Polyline,
    Quantity,
    Score,
)
from provise.core.errors import NoAnswer
from provise.core.replies import Reply
from provise.core.samples import Question
from provise.drawings.alignment import Scene, align
from provise.drawings.base import Canvas, Informative, Judge, Picture, component, painter
from provise.drawings.conventions import states
from provise.drawings.marks import Marks, find_marks
from provise.metrics.base import Verdict, metric
from provise.models.base import Model, ProviderError, Request, provider
from provise.models.hosted import HostedModel, data_url, upload
from provise.tools.genspace.sightings import Sightings
from provise.verification.figures import ToolTable
from provise.verification.tool import Tool, tool
from provise.vision.colour import Colour
from provise.vision.images import RGB

__all__ = [
    "RGB",
    "Boolean",
    "Box",
    "Boxes",
    "Canvas",
    "Choice",
    "Colour",
    "Count",
    "Direction",
    "HostedModel",
    "Informative",
    "Judge",
    "Marks",
    "Mask",
    "Model",
    "NoAnswer",
    "Picture",
    "Points",
    "Polyline",
    "ProviderError",
    "Quantity",
    "Question",
    "Reply",
    "Request",
    "Scene",
    "Score",
    "Sightings",
    "Tool",
    "ToolTable",
    "Verdict",
    "align",
    "component",
    "data_url",
    "find_marks",
    "metric",
    "painter",
    "provider",
    "states",
    "tool",
    "upload",
]
