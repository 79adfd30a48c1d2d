"""The scores of one recording, or of many pooled. A measure that the inputs do not allow is None."""

from attrib.metrics.attribution import Attribution, Matrix
from attrib.metrics.causes import Cause
from attrib.metrics.clustering import Clustering
from attrib.metrics.confidence import Confidence
from attrib.metrics.counts import Record
from attrib.metrics.coverage import Coverage
from attrib.metrics.der import Der
from attrib.metrics.detection import Detection
from attrib.metrics.effort import Effort
from attrib.metrics.forms import Forms
from attrib.metrics.jer import Jer
from attrib.metrics.linked import Linked
from attrib.metrics.meaning import Meaning
from attrib.metrics.names import LabelName, Naming
from attrib.metrics.orc import AssignedErrors
from attrib.metrics.overlap import Overlap
from attrib.metrics.passages import Passages
from attrib.metrics.punctuation import Punctuation
from attrib.metrics.segmentation import Segmentation
from attrib.metrics.speakers import SpeakerCount, SpeakerScores
from attrib.metrics.streaming import Streaming
from attrib.metrics.terms import Recovery
from attrib.metrics.timing import Timing
from attrib.metrics.word_errors import ErrorRate, WordErrors


class Scores(Record, frozen=True, kw_only=True):
    der: Der | None = None
    jer: Jer | None = None
    clustering: Clustering | None = None
    detection: Detection | None = None
    segmentation: Segmentation | None = None
    speaker_count: SpeakerCount | None = None
    wer: WordErrors | None = None
    cer: ErrorRate | None = None
    cpwer: WordErrors | None = None
    tcpwer: WordErrors | None = None
    wder: ErrorRate | None = None
    tcorcwer: AssignedErrors | None = None
    orcwer: AssignedErrors | None = None
    ditcpwer: AssignedErrors | None = None
    dicpwer: AssignedErrors | None = None
    attribution: Attribution | None = None
    forms: Forms | None = None
    passages: Passages | None = None
    # By figure and cause.
    causes: dict[str, dict[str, Cause]] | None = None
    effort: Effort | None = None
    terms: dict[str, Recovery] | None = None
    punctuation: Punctuation | None = None
    meaning: Meaning | None = None
    overlap: Overlap | None = None
    timing: Timing | None = None
    streaming: Streaming | None = None
    naming: Naming | None = None
    identification: Der | None = None
    word_identification: WordErrors | None = None
    linked: Linked | None = None
    confidence: Confidence | None = None
    # These belong to one recording, since speakers' ids need not hold across a corpus.
    names: list[LabelName] | None = None
    name_notes: list[str] | None = None
    speakers: list[SpeakerScores] | None = None
    # Seconds by label and person, and words by person and label.
    time_matrix: Matrix | None = None
    word_matrix: Matrix | None = None
    coverage: Coverage
    # For each measure that was asked for and is None, what is missing.
    unavailable: dict[str, str] = {}
