"""What `--normalize spoken` forgave: runs that say the same as the reference in another written form."""

from attrib.matching.joins import Joins
from attrib.metrics.counts import Counts
from attrib.metrics.measure import Field, Measure, Needs


class Forms(Counts, frozen=True):
    runs: int
    # Of the reference.
    words: int


def forms(joins: Joins) -> Forms | None:
    if joins.settings.normalize != "spoken":
        return None
    return Forms(len(joins.same_speech), sum(len(each.reference) for each in joins.same_speech))


FORMS = Measure("forms", Needs.WORDS, {"forms": Field(forms)})
