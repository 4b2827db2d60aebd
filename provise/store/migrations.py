"""What earlier releases stored in another form."""

from provise.store.records import ModelRecord

CODE = "code"  # Among a named function's settings: the fingerprint of its code.


def model_without_code(model: ModelRecord) -> ModelRecord:
    """A named function as runs and the cache first knew it, by its name alone."""
    settings = {name: value for name, value in model.settings.items() if name != CODE}
    return (
        model.model_copy(update={"settings": settings})
        if model.spec.startswith("python:")
        else model
    )
