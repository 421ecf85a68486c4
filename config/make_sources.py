"""Writes training.csv and readers.csv, both simulated. Run it in this folder."""

import numpy as np
import pandas as pd

random = np.random.default_rng(1)

# 180 patients with two samples each. Four of twelve markers carry the signal.
ill = np.repeat(random.random(180) < 0.4, 2)
markers = (np.repeat(random.normal(size=(180, 12)), 2, 0) + random.normal(size=(360, 12))) / 2**0.5
markers[:, :4] += np.outer(ill, [1.0, 0.8, 0.6, 0.4])
cases = {
    "sample": [f"S{n:03}" for n in range(360)],
    "patient": [f"P{n // 2:03}" for n in range(360)],
    "split": ["train"] * 200 + ["test"] * 160,
    "ill": ill.astype(int),
}
table = pd.DataFrame(cases | {f"m{n + 1}": markers[:, n].round(2) for n in range(12)})
table.to_csv("training.csv", index=False)

# Six readers rate 300 images with and without an aid, and read the first 40 again.
ill = np.arange(300) % 5 < 2
sign = 1.9 * ill + random.normal(size=300)
aid = sign + random.normal(0, 0.6, 300)
images = pd.DataFrame({"image": [f"I{n:03}" for n in range(300)], "ill": ill.astype(int)})
parts = []
for reader in range(1, 7):
    habit, spread = random.normal(0, 0.3), random.uniform(0.5, 1.1)
    view = sign + habit + random.normal(0, spread, 300)
    for session, count in ((1, 300), (2, 40)):
        seen = view + random.normal(0, 0.5, (2, 300))
        unaided, aided = np.clip(np.rint(2 + np.array([seen[0], (seen[1] + aid) / 2])), 1, 5)
        scores = {"unaided": unaided.astype(int), "aided": aided.astype(int), "aid": aid.round(2)}
        parts.append(images.assign(reader=f"R{reader}", session=session, **scores)[:count])
pd.concat(parts).to_csv("readers.csv", index=False)
