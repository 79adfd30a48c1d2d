"""Which service wrote a reply, and whether its job finished."""

from functools import lru_cache
from typing import Any

from attrib.errors import quote, some
from attrib.formats.parsing import records
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services import (
    assemblyai,
    aws,
    azure,
    deepgram,
    elevenlabs,
    google,
    pyannoteai,
    revai,
    speechmatics,
    whisper,
)  # fmt: skip
from attrib.formats.services.common import fold

_SERVICES = (pyannoteai, revai, azure, deepgram, aws, speechmatics, google, assemblyai, elevenlabs, whisper)
# Keys under which a job's record holds its result.
_WRAPPERS = (
    "response",
    "output",
    "result",
    "inlineresult",
    "transcript",
    "transcriptionjob",
    "job",
    "data",
    "transcription",
)
_FAILED = ("error", "failed", "failure", "rejected", "canceled", "cancelled", "expired", "deleted")
_UNFINISHED = (
    "queued",
    "processing",
    "inprogress",
    "running",
    "pending",
    "created",
    "notstarted",
    "submitted",
)
_REASONS = (
    "error",
    "errmsg",
    "errormessage",
    "failurereason",
    "failuredetail",
    "failure",
    "errcode",
    "errors",
)
_SCALARS = frozenset([str, int, float])
_fold = lru_cache(maxsize=4096)(fold)


def read_reply(source: Source, value: Any) -> Document:
    reply = _folded(value)
    if isinstance(reply, list):
        reply = _from_list(reply)
    if not isinstance(reply, dict):
        raise source.failure(
            f"{quote(value)} is no transcript; give a list of objects with start, end, speaker and text"
        )
    if "schemaversion" in reply and "systems" in reply:
        raise source.failure("this is a result that attrib saved; compare against it with --baseline")
    inner: Any = reply
    while isinstance(inner, dict):
        reply = inner
        _check_finished(source, reply)
        for service in _SERVICES:
            if service.recognises(reply):
                document: Document = service.read(source, reply)
                return document
        inner = next((reply[key] for key in _WRAPPERS if isinstance(reply.get(key), dict)), None)
        # Google's batch reply has its results by the audio's address.
        if inner is None and isinstance(results := reply.get("results"), dict) and len(results) == 1:
            [inner] = results.values()
    lists = [each for each in reply.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    if reply.keys() & {"start", "starttime"} and not lists:
        return records.read(source, [reply])
    if len(lists) == 1 and not _status(reply) and "detail" not in reply:
        return records.read(source, lists[0])
    if _status(reply):
        raise source.failure(
            "this is the record of a job, not its transcript; download the transcript itself"
        )
    if reason := reply.get("detail") or reply.get("message"):
        raise source.failure(f"the service's job failed: {quote(reason)}; run it again")
    keys = f"the keys {some(reply, 8)}" if reply else "no keys"
    raise source.failure(
        f"JSON with {keys} is no transcript that attrib knows; "
        "give a list of objects with start, end, speaker and text"
    )


def _folded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_folded, value))
    if not isinstance(value, dict):
        return value
    folded = {}
    for key, each in value.items():
        folded[_fold(key)] = each if type(each) in _SCALARS else _folded(each)
    return folded


def _from_list(items: list[Any]) -> dict[str, Any]:
    messages = [item for item in items if isinstance(item, dict) and "message" in item]
    if not messages:
        return {"segments": items}
    # A Speechmatics stream: partial transcripts are repeated by the final ones.
    finals = [each.get("results") for each in messages if each["message"] == "AddTranscript"]
    failure = next((each.get("reason", "Error") for each in messages if each["message"] == "Error"), None)
    results = [result for final in finals if isinstance(final, list) for result in final]
    return {"format": "", "results": results, "error": failure} if finals or failure else {"messages": items}


def _status(reply: dict[str, Any]) -> str:
    status = reply.get("status", reply.get("transcriptionjobstatus"))
    return _fold(status).replace(" ", "") if isinstance(status, str) else ""


def _check_finished(source: Source, reply: dict[str, Any]) -> None:
    status = _status(reply)
    reason = next((reply[key] for key in _REASONS if reply.get(key)), None)
    if reason or status in _FAILED:
        reason = reason.get("message", reason) if isinstance(reason, dict) else reason
        raise source.failure(
            f"the service's job failed: {str(reason or status)[:200]}; "
            "run it again, or remove the file to count it as missed"
        )
    operation = "name" in reply and "metadata" in reply and not reply.keys() & {"done", "results", "segments"}
    if status in _UNFINISHED or reply.get("done") is False or operation:
        raise source.failure(
            f"the service's job has not finished ({status or 'not done'}); fetch the reply again when it has"
        )
