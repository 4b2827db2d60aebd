"""Orient Anything (Wang and others, arXiv 2412.18605): DINOv2, and a small head on its class token.

It has been tested only with random weights: the layout has not been checked against a checkpoint.
"""

from pathlib import Path
from typing import Any

import numpy as np

from provise.models.local.weights import Weights, pick_device
from provise.vision.images import RGB, resize

ORIENT_ANYTHING = "Viglong/Orient-Anything/croplargeEX2/dino_weight.pt"
CHECKPOINT = ".pt"
_BACKBONE, _HEAD = "dinov2.", "down_sampler."
_SIDE, _HEAD_WIDTH = 224, 64  # DINOv2's input, and the width of each of its attention heads.
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's.


class OrientAnything:
    def __init__(self, weights: Weights, device: str | None = None) -> None:
        import torch
        from huggingface_hub import hf_hub_download
        from transformers import Dinov2Config, Dinov2Model

        file = Path(weights.name).expanduser()
        if not file.is_file():
            owner, repo, name = weights.name.split("/", 2)
            file = Path(hf_hub_download(f"{owner}/{repo}", name, revision=weights.revision))
        self._device = pick_device(device)
        state = torch.load(file, map_location="cpu", weights_only=True)
        self._head = {k: v.to(self._device) for k, v in _under(_HEAD, state).items()}
        backbone = _under(_BACKBONE, state)
        _, positions, width = backbone["embeddings.position_embeddings"].shape
        config = Dinov2Config(
            hidden_size=width,
            num_hidden_layers=sum(name.endswith("norm1.weight") for name in backbone),
            num_attention_heads=width // _HEAD_WIDTH,
            image_size=14 * round((positions - 1) ** 0.5),
        )
        self._model, loading = Dinov2Model.from_pretrained(
            None, config=config, state_dict=backbone, output_loading_info=True
        )
        if missing := loading["missing_keys"]:
            raise ValueError(f"it lacks {min(missing)}")
        self._model.to(self._device).eval().requires_grad_(False)

    def estimate(self, crop: RGB) -> tuple[int, float]:
        """The azimuth in degrees, and the chance that the object has a front at all."""
        import torch
        from torch.nn.functional import batch_norm, linear

        pixels = (resize(crop, _SIDE, _SIDE) / 255 - _MEAN) / _DEVIATION
        batch = torch.from_numpy(pixels.astype(np.float32)).permute(2, 0, 1)[None]
        values = self._model(batch.to(self._device)).last_hidden_state[:, 0]
        for block in ("net1", "net2"):
            own = _under(f"{block}.", self._head)
            values = linear(values, own["0.weight"], own["0.bias"])
            norm = (own[f"1.{name}"] for name in ("running_mean", "running_var", "weight", "bias"))
            values = batch_norm(values, *norm)
            values = values.relu() if block == "net1" else values
        # A logit for each degree of azimuth comes first, and the two of confidence last.
        return int(values[0, :360].argmax()), float(values[0, -2:].softmax(0)[0])


def _under(prefix: str, state: dict[str, Any]) -> dict[str, Any]:
    return {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}
