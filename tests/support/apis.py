"""The request checks and reply shapes that each provider documents."""

import base64
import io
import json
import re
from email import policy
from email.parser import BytesParser

from PIL import Image

DIFFUSION = {"seed", "num_inference_steps", "guidance_scale", "true_cfg_scale", "negative_prompt"}
DIFFUSION |= {"watermark"}  # A host's own.
IMAGE_FIELDS = {"model", "prompt", "size", "quality", "background", "output_format", "moderation"}
CHAT_FIELDS = {"model", "messages", "max_completion_tokens", "response_format", "temperature"}
CHAT_FIELDS |= {"seed", "reasoning_effort", "modalities", "image_config"}
ROUTER_FIELDS = {"model", "prompt", "input_references", "aspect_ratio", "resolution", "size"}
ROUTER_FIELDS |= {"quality", "seed"}
RATIOS = {"1:1", "2:3", "3:2", "3:4", "4:3", "4:5", "5:4", "9:16", "16:9", "21:9"}


class BadRequestError(Exception):
    pass


def require(condition, message):
    if not condition:
        raise BadRequestError(message)


def b64(data):
    return base64.b64encode(data).decode()


def typed_image(kind, data):
    require(kind in ("image/png", "image/jpeg", "image/webp"), f"Unsupported mimetype {kind}")
    require(kind == Image.open(io.BytesIO(data)).get_format_mimetype(), "The mimetype is wrong")
    return data


def check_size(size):
    width, height = map(int, re.fullmatch(r"(\d+)x(\d+)", size).groups())
    require(width % 16 == height % 16 == 0, "Edges must be multiples of 16")
    require(max(width, height) <= min(3840, 3 * min(width, height)), "Too long")
    require(655_360 <= width * height <= 8_294_400, "Too few or too many pixels")
    return width, height


def check_schema(schema):
    if schema and schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "additionalProperties must be false")
        require(set(schema["required"]) == set(schema["properties"]), "All must be required")
        for inner in schema["properties"].values():
            check_schema(inner)
    return schema


def read_images(call, headers, body):
    if call.path.endswith("generations"):
        call.fields = json.loads(body)
    else:
        head = f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode()
        for part in BytesParser(policy=policy.HTTP).parsebytes(head + body).iter_parts():
            name = part.get_param("name", header="content-disposition")
            if name in ("image", "image[]"):
                require(part.get_filename(), "A file needs a name")
                data = part.get_payload(decode=True)
                call.images.append(typed_image(part.get_content_type(), data))
            else:
                call.fields[name] = part.get_payload(decode=True).decode()
        require(1 <= len(call.images) <= 16, "Supply 1 to 16 images")
    known = IMAGE_FIELDS if call.fields["model"].startswith("gpt-") else IMAGE_FIELDS | DIFFUSION
    require(call.fields.keys() <= known, f"Unknown parameter: {call.fields.keys() - known}")
    call.prompt, call.draws, call.size = (
        call.fields["prompt"],
        True,
        check_size(call.fields["size"]),
    )
    require(0 < len(call.prompt) <= 32_000, "The prompt is empty or too long")


def images_reply(image, text):
    details = {"image_tokens": 900, "text_tokens": 100}
    usage = {"input_tokens": 1000, "input_tokens_details": details, "output_tokens": 2000}
    return {"created": 0, "data": [{"b64_json": b64(image)}], "usage": usage}


def read_router_images(call, headers, body):
    call.fields = fields = json.loads(body)
    require(fields.keys() <= ROUTER_FIELDS, f"Unknown parameter: {fields.keys() - ROUTER_FIELDS}")
    require(("size" in fields) != (fields.get("aspect_ratio") in RATIOS), "A size or a ratio")
    call.images = [image_part(part) for part in fields.get("input_references", ())]
    call.prompt, call.draws = fields["prompt"], True


def router_images_reply(image, text):
    usage = {"prompt_tokens": 1000, "completion_tokens": 2000, "cost": 0.03}
    return {"data": [{"b64_json": b64(image), "media_type": "image/png"}], "usage": usage}


def image_part(part):
    kind, data = re.fullmatch(r"data:(.*?);base64,(.*)", part["image_url"]["url"]).groups()
    return typed_image(kind, base64.b64decode(data))


def read_chat(call, headers, body):
    call.fields = fields = json.loads(body)
    require(fields.keys() <= CHAT_FIELDS, f"Unknown parameter: {fields.keys() - CHAT_FIELDS}")
    for part in (part for message in fields["messages"] for part in message["content"]):
        if part["type"] == "text":
            call.prompt += part["text"]
        else:
            call.images.append(image_part(part))
    call.schema = check_schema(
        fields.get("response_format", {}).get("json_schema", {}).get("schema")
    )
    call.draws = "image" in fields.get("modalities", ())
    require(not call.draws or fields["image_config"]["aspect_ratio"] in RATIOS, "Bad ratio")


def chat_reply(image, text, finish="stop", **message):
    usage = {"prompt_tokens": 1000, "completion_tokens": 2000}
    if image:
        message["images"] = [{"image_url": {"url": f"data:image/png;base64,{b64(image)}"}}]
        usage["cost"] = 0.04
    message |= {"role": "assistant", "content": text}
    return {
        "model": "m",
        "choices": [{"message": message, "finish_reason": finish}],
        "usage": usage,
    }


def read_messages(call, headers, body):
    call.fields = fields = json.loads(body)
    require(headers["anthropic-version"] and fields["max_tokens"], "A version and max_tokens")
    require(fields.keys() <= {"model", "max_tokens", "messages", "output_config"}, "Extra inputs")
    for block in (block for message in fields["messages"] for block in message["content"]):
        if block["type"] == "text":
            call.prompt += block["text"]
        else:
            data = base64.b64decode(block["source"]["data"])
            call.images.append(typed_image(block["source"]["media_type"], data))
    call.schema = check_schema(fields.get("output_config", {}).get("format", {}).get("schema"))


def messages_reply(image, text, stop="end_turn"):
    content = [{"type": "thinking", "thinking": "Answer: 99", "signature": ""}]
    return {
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [*content, {"type": "text", "text": text}],
        "stop_reason": stop,
        "usage": {"input_tokens": 1000, "output_tokens": 2000},
    }


def read_gemini(call, headers, body):
    call.fields = json.loads(body)
    for part in (part for content in call.fields["contents"] for part in content["parts"]):
        if blob := part.get("inlineData"):
            kind = blob.get("mimeType") or blob["mime_type"]
            call.images.append(typed_image(kind, base64.urlsafe_b64decode(blob["data"])))
        call.prompt += part.get("text", "")
    config = call.fields["generationConfig"]
    call.schema, call.draws = config.get("responseJsonSchema"), "responseModalities" in config
    require(not call.draws or config["imageConfig"]["aspectRatio"] in RATIOS, "Bad ratio")


def gemini_reply(image, text, finish="STOP", drafts=()):
    parts = [
        {"inlineData": {"mimeType": "image/png", "data": b64(d)}, "thought": True} for d in drafts
    ]
    parts += [{"inlineData": {"mimeType": "image/png", "data": b64(image)}}] if image else []
    parts += [{"text": text}] if text else []
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 2000}
    candidate = {"finishReason": finish} | ({"content": {"parts": parts}} if parts else {})
    return {"candidates": [candidate], "usageMetadata": usage}


# Path: the header that carries the key, the request's reader, and the reply's writer.
APIS = {
    r"/v1/images/(edits|generations)": ("Authorization", read_images, images_reply),
    r"/v1/images": ("Authorization", read_router_images, router_images_reply),
    r"/v1/chat/completions": ("Authorization", read_chat, chat_reply),
    r"/v1/messages": ("Authorization", read_messages, messages_reply),
    r"/v1/models/[^/]+:generateContent": ("x-goog-api-key", read_gemini, gemini_reply),
}
