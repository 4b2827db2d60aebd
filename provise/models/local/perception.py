"""Detection, segmentation, depth and embeddings, each behind one class. Places are in 0–1."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from provise.core.answers import Box
from provise.core.errors import InputError
from provise.core.hashing import digest_bytes
from provise.models.local.weights import Weights, pick_device
from provise.vision.images import RGB

DETECTOR = "google/owlv2-base-patch16-ensemble"
# The verification tools' limits of doubt were set on this one's scores.
TOOL_DETECTOR = "google/owlvit-base-patch32"
MATCHER = "google/siglip-base-patch16-224"
SEGMENTER = "facebook/sam-vit-base"
DEPTH = "depth-anything/Depth-Anything-V2-Small-hf"
METRIC_DEPTH = "Intel/zoedepth-nyu-kitti"  # One model for rooms and streets.

# OWL-ViT's is its library's default. OWLv2 scores the same things higher.
_THRESHOLDS = {"owlvit": 0.1, "owlv2": 0.25}
_SAME_THING = 0.7  # Of the smaller of two boxes: with this much shared, they show one thing.
_EMBEDDINGS_KEPT = 32  # Of 4 MB each.


@dataclass(frozen=True)
class Detection:
    box: Box
    score: float


class _Network:
    auto_class: str
    processor_class = "AutoProcessor"

    def __init__(self, weights: Weights, device: str | None = None) -> None:
        import transformers

        self._device, self._lock = pick_device(device), Lock()
        self._processor = weights.load(getattr(transformers, self.processor_class))
        self._model = weights.load(getattr(transformers, self.auto_class))
        self._model.float().to(self._device).eval().requires_grad_(False)

    def _inputs(self, images: Sequence[RGB], **options: Any) -> Any:
        from PIL import Image

        pictures = [Image.fromarray(image) for image in images]
        return self._processor(images=pictures, return_tensors="pt", **options)


class Detector(_Network):
    auto_class = "AutoModelForZeroShotObjectDetection"

    def __init__(self, weights: Weights, device: str | None = None) -> None:
        super().__init__(weights, device)
        self._kind = self._model.config.model_type
        if self._kind not in _THRESHOLDS:
            raise InputError(f"{weights.name} is a {self._kind}. Name an OWL-ViT or OWLv2 model.")
        self.threshold = _THRESHOLDS[self._kind]

    def detect(
        self,
        image: RGB,
        phrases: Sequence[str],
        threshold: float | None = None,
        *,
        nested: bool = False,
    ) -> list[list[Detection]]:
        """For each phrase, the things that it names, the surest first. All share one pass.

        `nested` keeps boxes that lie in, or around, a surer one.
        """
        with self._lock:
            text = [[f"a photo of a {phrase}" for phrase in phrases]]
            inputs = self._inputs([image], text=text, truncation=True)
            outputs = self._model(**inputs.to(self._device))
        centres, sizes = np.split(outputs.pred_boxes[0].cpu().numpy(), 2, axis=1)
        corners = np.c_[centres - sizes / 2, centres + sizes / 2]
        if self._kind == "owlv2":  # It pads the image to a square.
            corners *= max(image.shape[:2]) / np.tile(image.shape[1::-1], 2)
        least = self.threshold if threshold is None else threshold
        scores = outputs.logits[0].sigmoid().cpu().numpy().T
        return [distinct(corners.clip(0, 1), each, least, nested) for each in scores]


def distinct(
    corners: NDArray[Any], scores: NDArray[Any], least: float, nested: bool = False
) -> list[Detection]:
    """Drop each box that mostly lies in, or around, a surer one."""
    areas = (corners[:, 2:] - corners[:, :2]).prod(axis=1)
    kept: list[int] = []
    for index in np.argsort(-scores, kind="stable")[: (scores >= least).sum()]:
        low = np.maximum(corners[kept, :2], corners[index, :2])
        shared = (np.minimum(corners[kept, 2:], corners[index, 2:]) - low).clip(0).prod(axis=1)
        apart = (shared <= _SAME_THING * np.minimum(areas[kept], areas[index])).all()
        if areas[index] and (nested or apart):
            kept.append(index)
    boxes = [Box(x1=x1, y1=y1, x2=x2, y2=y2) for x1, y1, x2, y2 in corners[kept].tolist()]
    return [Detection(box, float(score)) for box, score in zip(boxes, scores[kept], strict=True)]


class Segmenter(_Network):
    auto_class = "SamModel"

    def __init__(self, weights: Weights, device: str | None = None) -> None:
        super().__init__(weights, device)
        self._embeddings: OrderedDict[str, Any] = OrderedDict()

    def segment(self, image: RGB, boxes: Sequence[Box]) -> list[NDArray[np.bool_]]:
        """The thing in each box. Nearly all the time goes on the image, so that is done once."""
        height, width = image.shape[:2]
        pixels = [[b.x1 * width, b.y1 * height, b.x2 * width, b.y2 * height] for b in boxes]
        key = f"{width}:{digest_bytes(image.tobytes())}"
        with self._lock:
            inputs = self._inputs([image], input_boxes=[pixels])
            if key not in self._embeddings:
                seen = inputs["pixel_values"].to(self._device)
                self._embeddings[key] = self._model.get_image_embeddings(seen)
                if len(self._embeddings) > _EMBEDDINGS_KEPT:
                    self._embeddings.popitem(last=False)
            outputs = self._model(
                image_embeddings=self._embeddings[key],
                input_boxes=inputs["input_boxes"].float().to(self._device),
                multimask_output=False,
            )
        (masks,) = self._processor.post_process_masks(
            outputs.pred_masks.cpu(), inputs["original_sizes"], inputs["reshaped_input_sizes"]
        )
        return list(masks[:, 0].numpy())


class DepthModel(_Network):
    auto_class = "AutoModelForDepthEstimation"

    @property
    def metric(self) -> bool:
        """Whether it gives metres. A relative model gives inverse depth on a scale of its own."""
        config = self._model.config
        in_metres = config.model_type in ("zoedepth", "glpn")
        return in_metres or getattr(config, "depth_estimation_type", None) == "metric"

    def estimate(self, image: RGB) -> NDArray[np.float32]:
        """A value for each pixel: see `metric`."""
        # ZoeDepth's processor would add a mirrored border, which shifts every pixel.
        unpadded = {"do_pad": False} if self._model.config.model_type == "zoedepth" else {}
        with self._lock:
            outputs = self._model(**self._inputs([image], **unpadded).to(self._device))
        values = outputs.predicted_depth[0].cpu().numpy()
        return np.asarray(cv2.resize(values, image.shape[1::-1]), np.float32)


class Matcher(_Network):
    """SigLIP or CLIP, which put images and texts in one space."""

    auto_class = "AutoModel"

    def __init__(self, weights: Weights, device: str | None = None) -> None:
        super().__init__(weights, device)
        self._texts: dict[str, NDArray[np.float32]] = {}

    def embed(self, images: Sequence[RGB]) -> NDArray[np.float32]:
        """A unit vector for each image."""
        with self._lock:
            outputs = self._model.get_image_features(**self._inputs(images).to(self._device))
        return _unit(outputs.pooler_output.cpu().numpy())

    def text(self, text: str) -> NDArray[np.float32]:
        with self._lock:
            if text not in self._texts:  # SigLIP was trained on padded text in small letters.
                longest = self._model.config.text_config.max_position_embeddings
                fitted = {"padding": "max_length", "max_length": longest, "truncation": True}
                inputs = self._processor(text=[text.lower()], return_tensors="pt", **fitted)
                outputs = self._model.get_text_features(**inputs.to(self._device))
                self._texts[text] = _unit(outputs.pooler_output[0].cpu().numpy())
            return self._texts[text]

    def logits(self, image: RGB, captions: Sequence[Sequence[str]]) -> list[float]:
        """How well each caption fits. A caption is given in several wordings."""
        (seen,) = self.embed([image])
        texts = _unit(np.array([np.mean([*map(self.text, own)], axis=0) for own in captions]))
        return [float(value) for value in texts @ seen * float(self._model.logit_scale.exp())]


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


class Encoder(_Network):
    auto_class = "AutoModel"

    def _tokens(self, images: Sequence[RGB], side: int = 224) -> NDArray[np.float32]:
        with self._lock:
            square = {"do_center_crop": False, "size": {"height": side, "width": side}}
            inputs = self._inputs(images, **square)
            return np.asarray(self._model(**inputs.to(self._device)).last_hidden_state.cpu())

    def embed(self, image: RGB) -> list[float]:
        """The class token, and then the mean of the patches."""
        (tokens,) = self._tokens([image])
        return [float(value) for value in (*tokens[0], *tokens[1:].mean(axis=0))]

    def class_tokens(self, images: Sequence[RGB], side: int = 224) -> NDArray[np.float32]:
        if not images:
            return np.zeros((0, self._model.config.hidden_size), np.float32)
        return self._tokens(images, side)[:, 0]

    def likeness(self, image: RGB, others: Sequence[RGB]) -> list[float]:
        """The cosine of learned features, patch by patch, so that layout counts too."""
        features = self._tokens([image, *others])
        features /= np.linalg.norm(features, axis=2, keepdims=True)
        return [float(value) for value in (features[1:] * features[0]).sum(axis=2).mean(axis=1)]
