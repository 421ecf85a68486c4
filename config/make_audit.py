"""Simulate the quarterly files in audit/. Run in this folder: python make_audit.py

Each quarter, nine in ten customers stay and the rest are new. From the sixth quarter, the scorecard
gives twelve points too many and sees less of the true risk; the challenger is unharmed.
"""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

random = np.random.default_rng(6)
CUSTOMERS, DRIFT_STARTS = 8000, 6
QUARTERS = pd.period_range("2025Q1", periods=8, freq="Q")
#: The master scale: the least points of each grade above G.
GRADES = {"F": 520, "E": 550, "D": 580, "C": 610, "B": 640, "A": 670}

number, lasting = np.arange(CUSTOMERS), random.normal(size=CUSTOMERS)
for position, quarter in enumerate(QUARTERS, 1):
    new = random.random(CUSTOMERS) < 0.1
    number = np.where(new, position * CUSTOMERS + np.arange(CUSTOMERS), number)
    lasting = np.where(new, random.normal(size=CUSTOMERS), lasting)
    risk = 0.8 * lasting + 0.6 * random.normal(size=CUSTOMERS)
    noise = random.normal(size=(2, CUSTOMERS))
    drifted = position >= DRIFT_STARTS
    points = (600 - 45 * (0.7 * risk + 0.71 * noise[0] if drifted else risk) + 12 * drifted).round()
    # The scorecard's rates are the true ones until the drift.
    predicted = expit(-3 + 1.2 * (600 - points) / 45)
    days = pd.date_range(quarter.start_time, quarter.end_time)
    table = pd.DataFrame(
        {
            "customer": number,
            "date": random.choice(days, CUSTOMERS),
            "channel": np.array(["Branch", "Broker", "Online"])[number * 7919 % 10 % 3],
            "balance": (random.lognormal(4, 0.7, CUSTOMERS).round() + 1).astype(int) * 100,
            "points": points.astype(int),
            "grade": np.array(["G", *GRADES])[np.digitize(points, list(GRADES.values()))],
            "pd": predicted.round(4),
            "challenger": expit(-2.9 + 1.14 * (0.95 * risk + 0.31 * noise[1])).round(3),
            "default": (random.random(CUSTOMERS) < expit(-3 + 1.2 * risk)).astype(int),
        }
    )
    content = table.sort_values(["date", "customer"]).to_csv(index=False).encode()
    Path(f"audit/{quarter}.csv.gz").write_bytes(gzip.compress(content, mtime=0))
