"""What a run would send and cost. Nothing is sent or written, and no key is needed."""

from collections import Counter
from pathlib import Path
from typing import Any

from provise.engine.calls import Caller
from provise.engine.judging import EXAMPLE_VERDICT_REQUEST
from provise.engine.plan import Plan
from provise.engine.run import default_folder
from provise.engine.summary import total_cost
from provise.store.records import RunRecord
from provise.store.run_folder import RunFolder, reply_name


def estimate(
    plan: Plan, record: RunRecord, caller: Caller, judge: Caller | None, out: Path | None
) -> dict[str, Any]:
    folder = RunFolder(out or default_folder(record))
    folder.check_free_for(record)
    requests, keys = Counter[str](), set()
    prompts: dict[tuple[str, int], str] = {}
    typical, worst = [], []
    verdicts = 0
    unusable = {name: item.unusable for name, item in plan.items.items() if item.unusable}
    for item in plan.items.values():
        task = item.sample.question.task
        for request in map(item.request, range(record.repeats)):
            prompts.setdefault((task, item.place), request.prompt)
            if item.unusable:
                continue
            verdicts += item.judged
            if caller.model.cached:
                stored = folder.replies.get(reply_name(request.id, request.repeat))
                if stored or caller.key(request) in keys or caller.is_cached(request):
                    continue
                keys.add(caller.key(request))
                typical.append(caller.prices.typical(request))
                worst.append(caller.prices.worst(request))
            requests[task] += 1
    if judge and verdicts:
        typical += [judge.prices.typical(EXAMPLE_VERDICT_REQUEST)] * verdicts
        worst += [judge.prices.worst(EXAMPLE_VERDICT_REQUEST)] * verdicts
    taken = Counter((item.sample.question.task, item.place) for item in plan.items.values())
    return {
        "benchmark": record.benchmark,
        "model": record.model.spec,
        "judge": record.judge and record.judge.spec,
        "requests": requests.total(),
        "cached": (record.samples - len(unusable)) * record.repeats - requests.total(),
        "unusable": unusable,
        "state_share": plan.state_share(),
        "judge_requests": verdicts,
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
