"""Some of a bootstrap's replicates, for one of several jobs to sweep."""

from evalcore.inference import kernel
from evalcore.inference.resampling import Resampler
from evalcore.inference.sample import Sample


class Batch(Resampler):
    """The draws of the `number`th of `jobs` runs of blocks. Side by side, all make the whole."""

    def __init__(
        self,
        sample: Sample,
        *,
        stratified: bool,
        replicates: int,
        seed: int,
        number: int,
        jobs: int,
    ) -> None:
        blocks = -(-replicates // kernel.LANES)
        self._first, stop = (blocks * each // jobs for each in (number, number + 1))
        own = min(stop * kernel.LANES, replicates) - self._first * kernel.LANES
        super().__init__(sample, stratified=stratified, replicates=own, seed=seed)

    def draw(self, first: int, counts: kernel.Counts) -> None:
        super().draw(self._first + first, counts)
