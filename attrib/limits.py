"""Sizes past which input is refused. All are far above real use; docs/formats.md lists them."""

FILE_BYTES = 512 * 2**20
# Hours and words also keep `spans.STRIDE` keys inside 64 bits.
HOURS = 2_000
WORDS = 500_000
SPEAKERS = 10_000
TURNS = 2_000_000
# Unix time in seconds still fits.
LATEST_SECOND = 4e9
WORD_CHARACTERS = 10_000
OPTION_SECONDS = 360_000
# Work that grows with the square of the input when everything happens at once.
SIMULTANEOUS_PAIRS = 50_000_000
# A pair of spans holds about 100 bytes while it is made.
CROSSINGS = 20_000_000
TABLE_CELLS = 40_000_000
ALIGNMENT_CELLS = 2_000_000_000
# The length of a text times its errors, which is what an exact edit distance costs.
EDIT_WORK = 60_000_000_000
