"""Tuning a protocol's prompt."""

from pathlib import Path
from typing import Any

from provise.api.arguments import Data, FilePath, Names, checked, listed, name_or_path
from provise.api.opening import opened
from provise.builder.tuning import tune as tuning
from provise.engine.calls.budget import Budget
from provise.engine.calls.open_models import open_caller, open_judge
from provise.protocols.protocol import load_protocol


@checked
def tune(
    protocol: FilePath,
    *,
    bench: Data,
    model: Names,
    agent: str,
    out: FilePath,
    judge: str | None = None,
    tasks: Names = (),
    samples: int | None = None,
    rounds: int | None = None,
    budget: float | None = None,
    allow_outside: bool = False,
    progress: bool = True,
) -> dict[str, Any]:
    """Have an agent reword a prompt until generators draw it readably, and freeze the result.

    Args:
        protocol: A library protocol's name, or a protocol's file.
        bench: The benchmark whose questions are asked. Its answers are never looked at.
        model: The generator, or several. The one with the fewest readable drawings decides.
        agent: The VLM that rewords the prompt.
        out: The folder for the frozen protocol and `tune.json`.
        judge: The VLM that reads the drawings, for protocols that need one.
        tasks: Only these tasks. By default, those that the protocol is meant for, or else fits.
        samples: How many questions to tune on, 8 by default. As many more are held out.
        rounds: The most prompts to try, 4 by default.
        budget: The most to spend, in US dollars.
        allow_outside: Let the benchmark use files outside its own folder.
        progress: Whether to show progress.

    Returns:
        `tune.json`. `readable_before` and `readable_after` are on the held-out questions.

    Example:
        ```python
        model, agent = "openai:gpt-image-2.6-flare", "anthropic:claude-sonnet-5-6"
        provise.tune("counting", bench="synth", model=model, agent=agent, out="tuned", budget=10)
        ```
    """
    loaded = load_protocol(name_or_path(protocol))
    folder, limit = Path(out).expanduser(), Budget(budget)
    settings = tuning.TuneSettings(
        generators=[open_caller(spec, budget=limit) for spec in listed(model)],
        agent=open_judge(agent, budget=limit),
        judge=open_judge(judge, budget=limit) if judge else None,
        budget=limit,
        samples=tuning.SAMPLES if samples is None else samples,
        rounds=tuning.ROUNDS if rounds is None else rounds,
        progress=progress,
    )
    with opened(bench, tasks, None, allow_outside) as benchmark:
        record = tuning.tune(loaded, benchmark, settings, folder)
    return record.model_dump(mode="json") | {"out": str(folder)}
