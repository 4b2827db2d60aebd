"""Which folder a run goes into. One that holds another model's replies is never taken."""

import re
from itertools import count, product
from pathlib import Path

from provise.core.errors import InputError
from provise.core.hashing import digest
from provise.core.replies import Reply
from provise.engine.rounds.attempts import Turn, stored_name
from provise.engine.run.job import Job
from provise.models.base import MissingReplyError, Model, ProviderError, Request
from provise.store.migrations import model_without_code
from provise.store.records import RunRecord
from provise.store.reply_store import without_secrets
from provise.store.run_folder import RunFolder


def default_folder(record: RunRecord) -> Path:
    """The same command always names the same folder, so that it resumes."""
    protocols = {name: task.digest for name, task in record.tasks.items()}
    system = [record.system.model_dump(exclude={"checks"})] if record.system else []
    routing = filter(None, (record.agent and record.agent.model_dump(), record.groups))
    identity = digest([record.model.model_dump(), record.data_digest, protocols, *system, *routing])
    words = (record.benchmark[:40], record.model.spec[-40:], identity[:8])
    return Path("runs", re.sub(r"\W+", "-", "-".join(words)).strip("-"))


def usual_folder(record: RunRecord) -> Path:
    """The default one, or the one in which a named function's run began before its code counted."""
    earlier = default_folder(record.model_copy(update={"model": model_without_code(record.model)}))
    return earlier if RunFolder(earlier).is_free_for(record) else default_folder(record)


def unused_folder(record: RunRecord) -> Path:
    """For a model that nothing identifies, each of whose runs is a new one."""
    own = default_folder(record)
    names = (own.with_name(f"{own.name}-{number}") for number in count(1))
    return next(folder for folder in names if not folder.exists())


def folder_for(job: Job, out: Path | None) -> RunFolder:
    """`out`, or the default folder. Where that holds other replies, the next one beside it."""
    record = job.record
    first = out or usual_folder(record)
    for number in count(1):
        folder = RunFolder(first.with_name(f"{first.name}-{number}") if number > 1 else first)
        folder.check_free_for(record)
        if not (other := _other_reply(job, folder)):
            break
        if out:
            raise InputError(
                f"{out} holds a reply to {other!r} that {record.model.spec} no longer gives, so "
                "this is another model. Use another --out, and both runs are kept."
            )
    return folder


def _other_reply(job: Job, folder: RunFolder) -> str | None:
    """A model that its name does not identify, such as a file, must still give what is stored.

    Its replies may have grown since, or be gone. If some are gone and others new, it is another.
    """
    if job.caller.model.identified or not folder.replies.folder.is_dir():
        return None
    gone, unanswered, vote = None, [], job.policy.vote
    for item, repeat, voter in product(job.plan.items.values(), range(job.repeats), range(vote)):
        if item.unusable:
            continue
        request = Turn(1, voter).request(item.request(repeat), vote)
        if (stored := folder.replies.usable(stored_name(request))) is None:
            unanswered.append(request)
            continue
        try:
            if _content(job.caller.model.send(request)) != _content(stored):
                return request.id
        except MissingReplyError:
            gone = request.id
        except (ProviderError, InputError):
            return request.id
    return gone if gone and any(_answers(job.caller.model, each) for each in unanswered) else None


def _content(reply: Reply) -> object:
    kept = without_secrets(reply)
    return kept.image, kept.text, kept.refusal, kept.hints


def _answers(model: Model, request: Request) -> bool:
    try:
        model.send(request)
    except (ProviderError, InputError):
        return False
    return True
