"""The commands that evaluate a model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

import provise
from provise.cli import options as shared
from provise.cli.display import print_json, print_json_with, say, warn
from provise.core.errors import IncompleteError

_REAL_MODEL = "provise run synth --limit 2 --model openai:gpt-image-2.6-flare"


def finish(finished: "provise.Run", as_json: bool) -> None:
    from provise.cli.run_display import show_run
    from provise.store.run_folder import RunFolder

    summary = finished.summary
    document = summary | {"run": str(finished.path)}
    if as_json and "tool" in summary:
        print_json_with(document, "images", RunFolder(finished.path).scores())
    elif as_json:
        print_json(document)
    else:
        show_run(summary, finished.path)
    for cause in summary["error_causes"]:
        others = f" and {cause['count'] - 1} more" if cause["count"] > 1 else ""
        warn([f"{cause['stage']} error in {cause['first_id']}{others}: {cause['reason']}"], "")
    if not summary["complete"]:
        raise Exit(IncompleteError.exit_status)


def demo(
    out: Annotated[Path, Option(metavar="DIR", help="The output folder.")] = Path("runs/demo"),
    as_json: shared.Json = False,
) -> None:
    """Run the built-in benchmark with controls. Needs no key."""
    from provise.baselines.controls import CONTROLS
    from provise.cli.run_display import luck_note, show_runs

    runs, page = provise.demo(out=out), out.expanduser() / "report" / "index.html"
    if as_json:
        summaries = {name: r.summary | {"run": str(r.path)} for name, r in runs.items()}
        print_json({"runs": summaries, "report": str(page)})
    else:
        say("\nThese are controls, not models. They show that the harness reads what is drawn:")
        say("\n".join(f"  {name:7} {what}" for name, what in CONTROLS.items()))
        show_runs({name: finished.summary for name, finished in runs.items()})
        say(luck_note(runs["lucky"].summary, "The lucky control"))
        say(f"The report shows every drawing and how it was read: {page.resolve().as_uri()}")
        say("To evaluate a real model on 28 questions, set OPENAI_API_KEY and run:")
        say(f"  {_REAL_MODEL}", "bold")
    if not all(finished.complete for finished in runs.values()):
        raise Exit(IncompleteError.exit_status)


def run(
    context: Context,
    bench: shared.Bench,
    model: Annotated[
        str, Option(metavar="SPEC", help="PROVIDER:NAME[,KEY=VALUE…]; see `provise list models`.")
    ],
    out: shared.RunOut = None,
    name: shared.RunName = None,
    protocols: shared.Protocols = None,
    reading: shared.Reading = None,
    routes: shared.Routes = None,
    agent: shared.MeaningAgent = None,
    answer: shared.Answer = "image",
    coordinates: shared.Coordinates = None,
    judge: shared.Judge = None,
    extractor: shared.Extractor = None,
    perception: shared.Perception = None,
    semantic: shared.Semantic = None,
    tasks: shared.Tasks = None,
    limit: shared.Limit = None,
    max_views: shared.MaxViews = None,
    repeats: Annotated[int | None, Option(metavar="K", help="Ask each question K times.")] = None,
    rounds: Annotated[
        int,
        Option(metavar="N", help="Redraw unreadable or invalid drawings, for up to N rounds."),
    ] = 1,
    vote: Annotated[int, Option(metavar="K", help="Combine K drawings into one answer.")] = 1,
    planner: Annotated[
        str | None,
        Option(metavar="SPEC", help="A VLM that reviews each round and directs the next."),
    ] = None,
    concurrency: shared.Concurrency = None,
    budget: shared.Budget = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the requests and their cost, and send nothing.")
    ] = False,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the model on this Ray cluster.")
    ] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="With --ray: model copies; one a GPU by default.")
    ] = None,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Run one of N parts, for `provise merge`.")
    ] = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Evaluate a model on a benchmark. Run it again to resume."""
    from provise.cli.run_display import show_estimate

    found = provise.run(**shared.arguments(context))
    if dry_run:
        (print_json if as_json else show_estimate)(found)
    else:
        finish(found, as_json)


def rescore(
    context: Context,
    run: Annotated[Path, Argument(metavar="RUN", help="A finished run.")],
    out: Annotated[Path, Option(metavar="RUN2", help="The new run folder.")],
    protocols: shared.Protocols = None,
    reading: shared.Reading = None,
    judge: shared.Judge = None,
    extractor: shared.Extractor = None,
    concurrency: shared.Concurrency = None,
    budget: shared.Budget = None,
    as_json: shared.Json = False,
) -> None:
    """Score a run's stored replies again, and list what changed."""
    finish(provise.rescore(**shared.arguments(context)), as_json)


def merge(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="The folder of every shard.")],
    out: Annotated[Path, Option(metavar="RUN", help="The joined run.")],
    as_json: shared.Json = False,
) -> None:
    """Join the shards of a run."""
    finish(provise.merge(*runs, out=out), as_json)


def export(
    context: Context,
    bench: shared.Bench,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder.")],
    protocols: shared.Protocols = None,
    reading: shared.Reading = None,
    routes: shared.Routes = None,
    agent: shared.MeaningAgent = None,
    answer: shared.Answer = "image",
    coordinates: shared.Coordinates = None,
    tasks: shared.Tasks = None,
    limit: shared.Limit = None,
    max_views: shared.MaxViews = None,
    allow_outside: shared.AllowOutside = False,
    as_json: shared.Json = False,
) -> None:
    """Save the prompts and input images, to generate elsewhere."""
    written = provise.export(**shared.arguments(context))
    if as_json:
        print_json(written)
    else:
        print(
            f"Wrote {written['requests']} requests to {out / 'requests.jsonl'}. Save each reply in "
            "one folder, under\nits `save_as` name. Then use `provise run` with the same options "
            "and --model folder:THAT_FOLDER."
        )
