"""Prompts and inputs, for generating elsewhere. No truth is written."""

import json
import re
from pathlib import Path
from typing import Any

from provise.core.errors import InputError
from provise.core.files import write_whole, writing_whole
from provise.core.paths import file_stem
from provise.core.yaml_files import yaml_text
from provise.engine.plan import Plan
from provise.models.base import Attachment
from provise.models.hosted import upload
from provise.vision.images import suffix_of


def export_plan(plan: Plan, out: Path) -> dict[str, Any]:
    if out.is_file() or any(out.glob("*")):
        raise InputError(f"{out} is not empty. Give --out a new folder.")
    files: dict[str, str] = {}

    def saved(image: Attachment) -> str:
        if image.digest not in files:
            _, data = upload(image)
            files[image.digest] = f"images/{image.digest[:32]}{suffix_of(data)}"
            write_whole(out / files[image.digest], data)
        return files[image.digest]

    for name, data in plan.protocol_files.items():
        write_whole(out / name, yaml_text(data))
    usable = [item for item in plan.items.values() if not item.unusable]
    with writing_whole(out / "requests.jsonl") as lines:
        for item in usable:
            request = item.request(0)
            plain = re.fullmatch(r"\w[\w.-]{0,79}", request.id)
            line = {
                "id": request.id,
                "task": item.sample.question.task,
                "prompt": request.prompt,
                "images": list(map(saved, request.images)),
                "save_as": (request.id if plain else file_stem(request.id))
                + (".png" if plan.answer == "image" else ".txt"),
            }
            lines.write(json.dumps(line).encode() + b"\n")
    return {"out": str(out), "requests": len(usable), "images": len(files)}
