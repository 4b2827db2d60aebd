"""A model served by a pool of Ray actors. Requests go out and replies come back; nothing else."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from queue import SimpleQueue
from typing import Any

from provise.core.errors import InputError, missing_extra
from provise.core.replies import Reply
from provise.models.base import Model, ProviderError, Request
from provise.models.specs import ModelSpec


class _Worker:
    """Ray builds it again, on any node with room, whenever it dies."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._model: Model | None = None

    def _ready(self) -> Model:
        if self._model is None:
            model = self._spec.open()
            model.connect()
            self._model = model
        return self._model

    def describe(self) -> tuple[dict[str, Any], tuple[str, ...]] | InputError:
        try:
            return dict(self._ready().context), self._ready().secrets
        except InputError as error:
            return error

    def send(self, request: Request) -> Reply | ProviderError:
        """A failure is returned, because Ray would wrap one that was raised."""
        try:
            return self._ready().send(request)
        except ProviderError as error:
            return error
        except Exception as error:
            return ProviderError(f"{type(error).__name__}: {error}", "this_request")


class Pool(Model):
    """Stands for `local`, the same model as the driver knows it, which is never loaded here."""

    def __init__(self, local: Model, actors: list[Any]) -> None:
        self._local, self._actors = local, actors
        self.gives, self.free, self.context = local.gives, local.free, local.context
        self.price_list, self.output_tokens = local.price_list, local.output_tokens  # type: ignore[method-assign]
        self.variant = local.variant  # type: ignore[method-assign]
        self.concurrency = len(actors)
        self._idle: SimpleQueue[Any] = SimpleQueue()

    def connect(self) -> None:
        import ray

        try:
            answers = ray.get([actor.describe.remote() for actor in self._actors])
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise InputError(
                f"a worker failed to start ({cause}). Is ProVisE installed there?"
            ) from None
        for actor, answer in zip(self._actors, answers, strict=True):
            if isinstance(answer, InputError):
                raise InputError(f"on a worker: {answer}")
            context, secrets = answer
            if context.items() - self.context.items():
                raise InputError(
                    f"a worker has {context}, not {dict(self.context)}. Install the same version "
                    "on both."
                )
            self.secrets += secrets
            self._idle.put(actor)

    def send(self, request: Request) -> Reply:
        import ray

        # Workers share no disk with the driver, so the images travel with the request.
        images = tuple(replace(image, content=image.read()) for image in request.images)
        actor = self._idle.get()
        try:
            reply: Reply | ProviderError = ray.get(
                actor.send.remote(replace(request, images=images))
            )
        except ray.exceptions.RayError as error:
            problem = f"a worker was lost ({type(error).__name__})."
            raise ProviderError(problem, "passing") from None
        finally:
            self._idle.put(actor)
        if isinstance(reply, ProviderError):
            raise reply
        return reply


@contextmanager
def on_ray(spec: ModelSpec, local: Model, address: str, workers: int | None) -> Iterator[Pool]:
    """Join a cluster that is already running, with a worker for each GPU, or else each node."""
    if find_spec("ray") is None:
        raise missing_extra("ray")
    import ray

    joins = not ray.is_initialized()
    # A cluster that Ray starts by itself looks up an outside address and cloud metadata.
    if joins and address in ("", "local"):
        raise InputError("--ray joins a running cluster. Start one with `ray start --head`.")
    try:
        if joins:
            ray.init(address=address, logging_level=logging.WARNING, log_to_driver=False)
    except (ConnectionError, ValueError) as error:
        raise InputError(f"no Ray cluster answers at {address} ({error}).") from None
    actors: list[Any] = []
    try:
        has = ray.cluster_resources()
        gpus, cpus = int(has.get("GPU", 0)), int(has.get("CPU", 0))
        nodes = sum(node["Alive"] and "CPU" in node["Resources"] for node in ray.nodes())
        count = (gpus or nodes) if workers is None else workers
        if not 1 <= count <= (gpus or cpus):
            raise InputError(f"the cluster has room for {gpus or cpus} workers. Set --workers.")
        needs = {"num_gpus": 1, "num_cpus": 0} if gpus else {"num_cpus": 1}
        options: dict[str, Any] = {"max_restarts": -1, "max_task_retries": 2, **needs}
        worker = ray.remote(scheduling_strategy="SPREAD", **options)(_Worker)
        actors = [worker.remote(spec) for _ in range(count)]
        yield Pool(local, actors)
    finally:
        for actor in actors:
            ray.kill(actor)
        if joins:
            ray.shutdown()
