"""What a run would send and cost. Nothing is sent or written, and no key is needed."""

from collections import Counter
from itertools import product
from math import ceil
from pathlib import Path
from typing import Any

from provise.engine.calls.caller import Caller
from provise.engine.plan import Plan
from provise.engine.rounds.attempts import Turn, stored_name
from provise.engine.run.folder_choice import usual_folder
from provise.engine.run.job import Job
from provise.engine.summary import total_cost
from provise.language.forms import group_of, in_words, template_of
from provise.store.run_folder import RunFolder


def estimate(job: Job, out: Path | None) -> dict[str, Any]:
    """The estimate is for one round. The worst case has every round, at its dearest."""
    plan, record, caller, judge, policy = job.plan, job.record, job.caller, job.judge, job.policy
    folder = RunFolder(out or usual_folder(record))
    folder.check_free_for(record)
    requests, keys = Counter[str](), set()
    prompts: dict[tuple[str, int], str] = {}
    typical, worst = list[float | None](), list[float | None]()
    further = Counter[Caller | None]()
    unusable = {name: item.unusable for name, item in plan.items.items() if item.unusable}
    for item, repeat in product(plan.items.values(), range(record.repeats)):
        task, first = item.sample.question.task, item.request(repeat)
        prompts.setdefault((task, item.place), first.prompt)
        if item.unusable:
            continue
        for asked, request, times in policy.further_requests(item, first, caller, judge):
            further[asked] += times
            if asked.model.cached:
                at_first = 0 if asked is caller else ceil(times / policy.rounds)
                typical += [asked.prices.typical(request)] * at_first
                worst += [asked.prices.worst(request)] * times
        for request in (Turn(1, voter).request(first, policy.vote) for voter in range(policy.vote)):
            if caller.model.cached:
                stored = folder.replies.get(stored_name(request))
                if stored or caller.key(request) in keys or caller.is_cached(request):
                    continue
                keys.add(caller.key(request))
                typical.append(caller.prices.typical(request))
                worst.append(caller.prices.worst(request))
            requests[task] += 1
    first_round = (record.samples - len(unusable)) * record.repeats * policy.vote
    taken = Counter((item.sample.question.task, item.place) for item in plan.items.values())
    return {
        "benchmark": record.benchmark,
        "model": record.model.spec,
        "judge": record.judge and record.judge.spec,
        "requests": requests.total(),
        "cached": first_round - requests.total(),
        "unusable": unusable,
        "state_share": plan.state_share(),
        "agent": record.agent and record.agent.spec,
        "groups": _groups(plan),
        "judge_requests": further[judge],
        "later_requests": further[caller],
        "planner_requests": further[policy.planning],
        "estimated_cost": total_cost(typical),
        "worst_case_cost": total_cost(worst),
        "tasks": {
            name: {
                "requests": requests[name],
                "prompt": next(text for (of, _), text in sorted(prompts.items()) if of == name),
                "state_share": plan.state_share(name),
                **task.model_dump(mode="json"),
                "route": [
                    part.model_dump(mode="json")
                    | {"samples": taken[name, place], "prompt": prompts.get((name, place))}
                    for place, part in enumerate(task.route)
                ],
            }
            for name, task in plan.tasks.items()
        },
    }


def _groups(plan: Plan) -> list[dict[str, Any]]:
    """The questions of each template: how they were understood, and what will be drawn."""
    groups: dict[tuple[str, str, str], dict[str, Any]] = {}
    for item, protocol in plan.drawn_items():
        question, meaning = item.sample.question, item.sample.meaning
        name, understood = group_of(question, meaning), in_words(meaning)
        described = {
            "group": name,
            "task": question.task,
            "template": template_of(question, meaning),
            "example": question.text,
            "samples": 0,
            "understood": understood,
            "protocol": protocol.name,
            "shows": protocol.spec.shows,
            "drawing": protocol.spec.description,
            "routed_by": item.sample.routed_by,
        }
        groups.setdefault((name, understood, protocol.name), described)["samples"] += 1
    return sorted(groups.values(), key=lambda group: -group["samples"])
