"""An upper bound on the gain, from prices.

Put a price on each segment, and let every stream take or skip it alone. No assignment gains more than the
streams' best profits plus the prices. Setting each price midway between what the two keenest streams would
pay lowers that bound.
"""

import numpy as np

from attrib.arrays import Ints
from attrib.matching.orc.bands import APART, UNIT, Bands, through


class Market:
    def __init__(self, bands: Bands, prices: Ints | None = None) -> None:
        self.bands = bands
        self.prices: list[int] = (
            UNIT * np.diff(bands.segments.bounds) if prices is None else prices
        ).tolist()
        # Per segment, the profit of those before it by column, and of those after it.
        self.before: list[Ints] = []
        self.after: list[Ints] = []
        self.bound = 0
        self._sweep_backward()

    def settle(self) -> None:
        self.sweep_forward()
        self._sweep_backward()

    def sweep_forward(self, *, repricing: bool = True) -> None:
        bands, self.before = self.bands, []
        row = APART * bands.stream[0]
        for segment, carry in enumerate(bands.from_earlier):
            self.before.append(row := row[carry] if segment else row)
            taken = through(row, bands.gains(segment))
            if repricing:
                self._reprice(segment, taken + self.after[segment], row + self.after[segment])
            row = np.maximum(row, taken - self.prices[segment])

    def _sweep_backward(self) -> None:
        bands = self.bands
        after: list[Ints] = []
        row = -APART * bands.stream[-1]
        for segment in reversed(range(bands.segments.size)):
            after.append(row := row[bands.from_later[segment]] if after else row)
            taken = through(row[::-1], bands.gains_backward(segment))[::-1]
            if self.before:
                self._reprice(segment, taken + self.before[segment], row + self.before[segment])
            row = np.maximum(row, taken - self.prices[segment])
        self.after = after[::-1]
        self.bound = int((row + APART * bands.stream[0])[bands.starts[0]].sum()) + sum(self.prices)

    def _reprice(self, segment: int, taking: Ints, skipping: Ints) -> None:
        starts = self.bands.starts[segment]
        bids = (np.maximum.reduceat(taking, starts) - np.maximum.reduceat(skipping, starts)).tolist()
        bids.append(0)
        bids.sort()
        self.prices[segment] = (bids[-1] + bids[-2]) // 2

    def narrowed(self, least: int) -> Ints:
        """The columns through which an assignment with this much gain can pass."""
        bands, slack = self.bands, self.bound - least
        self.sweep_forward(repricing=False)
        columns = bands.columns.copy()
        for segment in range(1, bands.segments.size):
            for edge, near, total in (
                (0, segment, self.before[segment] + self._from_here(segment)),
                (1, segment - 1, self._up_to(segment - 1) + self.after[segment - 1]),
            ):
                starts, cells = bands.starts[near], np.arange(len(total))
                viable = total >= np.maximum.reduceat(total, starts)[bands.stream[near]] - slack
                extreme, never = ((np.minimum, len(total)), (np.maximum, 0))[edge]
                found = extreme.reduceat(np.where(viable, cells, never), starts)
                columns[edge, near] = bands.columns[0, near] + found - starts
        columns[0] = np.minimum.accumulate(columns[0, ::-1])[::-1]
        columns[1] = np.maximum(np.maximum.accumulate(columns[1]), columns[0])
        return columns

    def _from_here(self, segment: int) -> Ints:
        row = self.after[segment]
        return np.maximum(
            row, through(row[::-1], self.bands.gains_backward(segment))[::-1] - self.prices[segment]
        )

    def _up_to(self, segment: int) -> Ints:
        row = self.before[segment]
        return np.maximum(row, through(row, self.bands.gains(segment)) - self.prices[segment])
