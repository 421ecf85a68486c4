"""A site with a single subject, and all that is published of it."""

import io
import zipfile

import numpy as np

from tests.support.commands import published

CALLED = {"scale": "probability", "threshold": 0.3}


def with_lone_site(frame, **own):
    frame = frame.assign(site=np.where(frame.id % 2, "East", "West"), age=20.0 + frame.id % 50)
    for column, value in {"site": "Lone", **own}.items():
        frame.loc[0, column] = value
    return frame


def everything(folder):
    files = {name: each for name, each in published(folder).items() if "private/" not in name}
    with zipfile.ZipFile(io.BytesIO(files["tables.xlsx"])) as book:
        return b"".join([*files.values(), *map(book.read, book.namelist())])


def of_lone(results):
    lists = (results[name] for name in ("estimates", "confusion", "criteria"))
    places = (r for each in lists for r in each)
    return [r for r in places if "Lone" in f"{r['level']}{r.get('versus_level')}"]
