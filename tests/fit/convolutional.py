"""Fit the networks that find lettered rings and tell shapes. Only fitting them needs torch."""

from collections.abc import Callable
from itertools import chain, islice, pairwise
from multiprocessing import Pool
from typing import NamedTuple

import cv2
import numpy as np

from provise.vision import circled, markers
from provise.vision.arrays import grey, grown
from provise.vision.captions import possible_words
from provise.vision.close_ups import LEAST_SIDE
from provise.vision.images import resize
from provise.vision.networks import CELL, file_of
from provise.vision.shapes import is_compact, is_disc
from tests.fit.lettered import lettered
from tests.fit.masks import masked

WIDTHS, STEPS = (2, 16, 16, 32, 32, 32, 32), (2, 1, 2, 1, 1, 1, 1)
RATE, CELLS = 0.006, 14_000  # The cells in a batch.


def _peaks(shape, places):
    """For each of three kinds, a map with a small hill at each place."""
    (y, x), wanted = np.indices(shape) + 0.5, np.zeros((*shape, 3))
    for kind, height, (across, down) in places:
        hill = (1.3 * np.exp(-((x - across) ** 2 + (y - down) ** 2) / 1.3)).clip(0, 1)
        wanted[..., kind] = np.maximum(wanted[..., kind], height * hill)
    return wanted


def ring_examples(seed):
    """What the network sees of a picture, and what it should make of that."""
    image, halvings, places = lettered(seed)
    planes = circled.seen(grey(image), circled.strength_of(image, "#FF0000"), halvings)
    shape = np.array(planes.shape[:2]) // CELL
    wanted = _peaks(shape, [(kind, 1, at * shape[::-1]) for kind, at in places])
    return [(np.float16(planes), np.float16(wanted))]


def shape_examples(seed):
    bits, writing, places = masked(seed)
    examples = []
    for view in [*islice(chain(*markers.close_ups(bits)), 3), *islice(possible_words(bits), 2)]:
        near = grown(view.blob.hull().within(bits, len(bits)), 2)
        own = [
            (kind, height, (at - view.corner) / view.step)
            for kind, height, at, inner in places
            if near[int(at[1]), int(at[0])] and 0.22 < inner / view.radius < 2.2
        ]
        is_writing = writing[view.blob.window()][view.blob.bits].mean() > 0.9
        # Nobody could tell round scenery from a dot, or an O from a ring.
        is_round = (is_disc if is_writing else is_compact)(view.blob.filled())
        if own or not is_round:
            rows, columns = np.array(view.planes.shape[:2]) // CELL
            ink = resize(view.planes[..., 0].copy(), 2 * columns, 2 * rows) > 0
            wanted = np.dstack([_peaks(ink.shape, own), ink & is_writing])
            wanted = (
                wanted.reshape(rows, 2, columns, 2, -1).swapaxes(1, 2).reshape(rows, columns, -1)
            )
            examples.append((np.float16(view.planes), np.float16(wanted)))
    return examples


class Task(NamedTuple):
    examples: Callable
    pictures: int
    side: int  # Of a crop, in cells.
    updates: int
    weights: tuple = (1,)  # Of each output. Writing fills many more cells than a middle does.


TASKS = {
    "ring": Task(ring_examples, 5000, 24, 8000),
    "shapes": Task(shape_examples, 80_000, LEAST_SIDE // CELL, 10_000, (1, 1, 1, 0.04) * 4),
}


def examples_of(name):
    cv2.setNumThreads(1)
    with Pool() as pool:
        return [*chain(*pool.map(TASKS[name].examples, range(TASKS[name].pictures), 50))]


def _batch(name, examples, rng):
    """Crops, whose edges cut marks as a picture's may."""
    side, inputs, outputs = TASKS[name].side, [], []
    for planes, wanted in (examples[n] for n in rng.integers(len(examples), size=CELLS // side**2)):
        y, x = rng.integers(np.subtract(wanted.shape[:2], side - 1))
        inputs.append(planes[CELL * y : CELL * (y + side), CELL * x : CELL * (x + side)])
        outputs.append(wanted[y : y + side, x : x + side])
    inputs = np.float32(inputs)
    if name == "ring":  # In other contrast, and with light and dark swapped.
        inputs *= rng.uniform(0.75, 1.1, (len(inputs), 1, 1, 2))
        inputs[::2, ..., 0] *= -1
    return inputs, np.float32(outputs)


def fit(name, examples):
    import torch
    from torch import nn

    torch.manual_seed(0)
    layers, rng, losses, updates = [], np.random.default_rng(0), [], TASKS[name].updates
    for widths, step in zip(pairwise([*WIDTHS, examples[0][1].shape[2]]), STEPS, strict=True):
        layers += [nn.Conv2d(*widths, 3, step, 1), nn.BatchNorm2d(widths[1]), nn.ReLU(True)]
    network = nn.Sequential(*layers[:-2]).to(memory_format=torch.channels_last)
    nn.init.constant_(network[-1].bias, -4)  # Few places hold anything.
    adam = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, RATE, updates, pct_start=0.1)
    weights = torch.tensor(TASKS[name].weights).reshape(-1, 1, 1)
    for update in range(1, updates + 1):
        planes, wanted = (
            torch.from_numpy(x).permute(0, 3, 1, 2) for x in _batch(name, examples, rng)
        )
        loss = nn.functional.binary_cross_entropy_with_logits(network(planes), wanted, weights)
        adam.zero_grad()
        loss.backward()
        adam.step()
        schedule.step()
        losses.append(loss.item())
        if update % 500 == 0:
            print(f"{update} updates: log loss {np.mean(losses[-500:]):.5f}", flush=True)
    network.eval()
    normed = (
        nn.utils.fuse_conv_bn_eval(*x) for x in zip(network[:-1:3], network[1::3], strict=True)
    )
    arrays = {"steps": STEPS}
    for number, layer in enumerate([*normed, network[-1]]):
        arrays[f"kernel{number}"] = np.float16(layer.weight.detach().permute(2, 3, 1, 0).numpy())
        arrays[f"bias{number}"] = layer.bias.detach().numpy()
    np.savez_compressed(file_of(name), **arrays)
