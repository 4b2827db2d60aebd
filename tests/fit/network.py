"""A network with one hidden layer, fitted by Adam on the weighted log loss."""

import numpy as np

MEMBERS, UNITS = 8, 24  # Several small networks, averaged, are steadier on unfamiliar pictures.
STEPS, BATCH, RATE, DECAY = 4000, 256, 0.01, 0.02
NOISE = 0.2  # In standard deviations. Real pictures differ from ours, so no feature is exact.


def _with_one(values):
    return np.concatenate([values, np.ones((len(values), 1), np.float32)], axis=1)


def predicted(network, inputs):
    hidden = _with_one(inputs.clip(*network["range"])) @ network["hidden"]
    return _with_one(np.maximum(hidden, 0)) @ network["last"]


def _member(inputs, labels, weights, signs, rng):
    width = inputs.shape[1]
    parts = [rng.normal(0, width**-0.5, (width + 1, UNITS)), rng.normal(0, 0.2, UNITS + 1)]
    sides = np.float32(np.arange(UNITS) % 2 * 2 - 1)  # Half of the units speak for paint.
    allowed = np.outer(np.append(signs, 0), sides), np.append(sides, 0)
    parts = [
        np.where(sign, 0.5 * sign * np.abs(x), x).astype("f4")
        for x, sign in zip(parts, allowed, strict=True)
    ]
    means, squares = ([np.zeros_like(part) for part in parts] for _ in range(2))
    batches = rng.choice(len(inputs), (STEPS, BATCH), p=weights / weights.sum())
    noise = NOISE * rng.standard_normal((50 * BATCH, width), np.float32)
    for step, batch in enumerate(batches):
        seen = _with_one(inputs[batch] + noise[rng.integers(len(noise) - BATCH) :][:BATCH])
        hidden = _with_one(np.maximum(seen @ parts[0], 0))
        error = ((1 + np.tanh(hidden @ parts[1] / 2)) / 2 - labels[batch]) / BATCH
        slopes = seen.T @ (np.outer(error, parts[1]) * (hidden > 0))[:, :-1], hidden.T @ error
        rate = RATE * min(1, (step + 1) / 200) * (1 - step / STEPS)
        for part, slope, mean, square in zip(parts, slopes, means, squares, strict=True):
            mean += 0.1 * (slope + 1e-16 - mean)
            square += 0.01 * (slope**2 + 1e-16 - square)
            part -= rate * (mean / np.sqrt(square + 1e-12) + DECAY * part)
        for part, sign in zip(parts, allowed, strict=True):
            part[part * sign < 0] = 0
    return parts


def fitted(inputs, labels, weights, signs, members=MEMBERS):
    """The members side by side as one network, which takes the features unscaled. It can only
    rise with a feature whose sign is 1, and fall with one whose sign is -1.
    """
    limits = np.float32(np.percentile(inputs, (0.1, 99.9), axis=0))
    inputs, rng = inputs.clip(*limits), np.random.default_rng(0)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    scaled, labels = (inputs - mean) / spread, np.float32(labels)
    hiddens, lasts = zip(
        *(_member(scaled, labels, weights, signs, rng) for _ in range(members)), strict=True
    )
    hidden = np.hstack(hiddens)
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    last = np.r_[np.ravel([last[:-1] for last in lasts]), sum(last[-1] for last in lasts)] / members
    return {"range": limits, "hidden": hidden, "last": np.float32(last)}
