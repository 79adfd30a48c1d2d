"""The options that change no score, and which options each command takes.

With those of `settings`, they are declared here alone: the command line, the functions' keywords and the
keys of a benchmark file are all made from these.
"""

from typing import Annotated, Any

from attrib.option_kinds import Choice, Count, File, Flag, Option, Options, Several, declared
from attrib.settings import ReadOptions, Settings

TABLE_STYLES = ("markdown", "latex", "csv")


class Decisions(Options, frozen=True, kw_only=True):
    slices: Annotated[
        Any, File("PATH", "Split errors by the columns of a table of recordings or speakers.")
    ] = None
    macro: Annotated[str | None, Option("COLUMN", "Also average over the values of a --slices column.")] = (
        None
    )
    baseline: Annotated[Any, File("PATH", "Compare with a result saved by --json.")] = None
    require: Annotated[tuple[str, ...], Several("TEST", "Exit 1 unless it holds: 'tcpwer<=25%'.")] = ()
    verify: Annotated[bool, Flag("Have pyannote.metrics recompute DER.")] = False
    checksums: Annotated[bool, Flag("Record each input's SHA-256 in the JSON.")] = False


class Outputs(Options, frozen=True, kw_only=True):
    json: Annotated[Any, File("PATH|-", "Write the whole result as JSON.")] = None
    csv: Annotated[Any, File("DIR", "Write tables of recordings, speakers, names, words and findings.")] = (
        None
    )
    html: Annotated[Any, File("PATH", "Write a review page that works offline.")] = None
    audio: Annotated[Any, File("PATH", "Audio for the page to link to (a file or folder).")] = None
    embed_audio: Annotated[bool, Flag("Put the audio inside the page.")] = False
    praat: Annotated[Any, File("DIR", "Write a TextGrid of errors per recording.")] = None


class Printing(Options, frozen=True, kw_only=True):
    """The command's own. In Python they are methods of the result."""

    full: Annotated[bool, Flag("Print everything, not only the scorecard.")] = False
    table: Annotated[
        str | None, Choice(TABLE_STYLES, "Print a table for a paper, with a row per system.")
    ] = None


class Execution(Options, frozen=True, kw_only=True):
    jobs: Annotated[int | None, Count("N", "Use at most N processes.  [default: all cores]")] = None
    # Any concurrent.futures.Executor; and a function of the recordings done and their total.
    executor: Any = None
    progress: Any = None
    # Do without a lone system's intervals and blocks, which its scorecard does not show.
    brief: Any = False


class _Sides(Several):
    """One side or a list of them, which Python may give as objects."""

    def checked(self, name: str, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return () if value is None else (value,)
        is_rows = any(isinstance(each, tuple) for each in value)
        return (value,) if is_rows else tuple(value)


class References(Options, frozen=True, kw_only=True):
    also_reference: Annotated[
        tuple[Any, ...], _Sides("PATH", "Another reference, whose wording is right too.")
    ] = ()


class Places(Options, frozen=True, kw_only=True):
    """Paths that only some commands have."""

    uem: Annotated[Any, File("PATH", "Use only these regions (a UEM file or folder).")] = None
    data: Annotated[Any, File("DIR", "The folder that the file's paths start from.")] = None
    out: Annotated[Any, File("PATH", "Write the copy with safe names, or with corrections, here.")] = None
    to: Annotated[
        str | None,
        Option("FORMAT", "Write a folder with a file per recording: rttm|textgrid|stm|seglst|vtt|csv."),
    ] = None


class Applying(Options, frozen=True, kw_only=True):
    ledger: Annotated[Any, File("PATH", "Write the ledger here.  [default: OUT.ledger.json]")] = None
    derived: Annotated[
        tuple[str, ...], Several("PATH", "List the lines here that still have what was corrected.")
    ] = ()
    system: Annotated[
        str | None, Option("NAME", "Use only the corrections made on this system's findings.")
    ] = None
    side: Annotated[
        str | None, Choice(("reference", "hypothesis"), "What FILE is, if the log does not tell.")
    ] = None


# Under the headings that --help gives them.
GROUPS: dict[str, tuple[type[Options], ...]] = {
    "What to print and write": (Printing, Outputs),
    "Applying corrections": (Applying,),
    "Comparing and guarding": (Decisions,),
    "What is scored": (Places, References),
    "How it is scored": (Settings,),
    "Reading files": (ReadOptions,),
    "Running": (Execution,),
}
OPTIONS = {
    name: each for groups in GROUPS.values() for group in groups for name, each in declared(group).items()
}

READ = (*declared(ReadOptions),)
PRINTING = (*declared(Printing),)
_FINISH = (*declared(Outputs), *declared(Execution))
SCORE = ("uem", *declared(References), *declared(Settings), *READ, *declared(Decisions), *_FINISH)
RUN = ("data", "baseline", "require", "verify", *_FINISH)
NAME = ("uem", "threshold", "join_gap", *READ, "json", "out", "to")
APPLY = ("out", "to", *declared(Applying), "join_gap", *READ)
CONVERT = ("to", "join_gap", *READ)
