"""Work that is done once for each image, such as a source that many drawings are laid on."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])


def once_per_image(function: F) -> F:
    """Keep what it gives for a read-only image while that lives. A kept array is read-only too."""
    kept: dict[object, Any] = {}

    @wraps(function)
    def remembering(image: Any, *settings: Any, **named: Any) -> Any:
        if (result := kept.get(key := (id(image), *settings, *named.items()))) is None:
            result = function(image, *settings, **named)
            if not image.flags.writeable and result is not image:
                if isinstance(result, np.ndarray):
                    result.setflags(write=False)
                kept[key] = result
                weakref.finalize(image, kept.pop, key, None)
        return result

    return cast(F, remembering)
