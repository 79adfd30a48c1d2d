"""Which service wrote a reply, and whether its job finished."""

from typing import Any

from attrib.errors import quote, some
from attrib.formats.parsing import records
from attrib.formats.parsing.columns import fold
from attrib.formats.parsing.rows import Document
from attrib.formats.parsing.source import Source
from attrib.formats.services import anywhere, assemblyai, aws, azure, deepgram, google, manifests, watson
from attrib.formats.services.common import job_failed, only_a_job

_SERVICES = (azure, deepgram, aws, watson, google, assemblyai)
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


def read_reply(source: Source, value: Any) -> Document:
    source.locate = lambda item: f"{source.name}: word or segment {item}"
    if isinstance(value, list):
        if document := manifests.read(source, value):
            return document
        value = _from_list(value)
    if not isinstance(value, dict):
        raise source.failure(
            f"{quote(value)} is no transcript; give a list of objects with start, end, speaker and text"
        )
    if {"schemaversion", "systems"} <= _folded(value).keys():
        raise source.failure("this is a result that attrib saved; compare against it with --baseline")
    layers = []
    inner: Any = value
    while isinstance(inner, dict):
        layers.append(reply := _folded(inner))
        _check_finished(source, reply)
        for service in _SERVICES:
            if service.recognises(reply):
                own: Document = service.read(source, reply)
                own.from_service = own.unit_known = True
                return own
        inner = next((reply[key] for key in _WRAPPERS if isinstance(reply.get(key), dict)), None)
    return anywhere.read(source, value) or _without_records(source, value, layers[-1])


def _without_records(source: Source, value: dict[str, Any], reply: dict[str, Any]) -> Document:
    """One record alone, plain text, silence, or no transcript at all."""
    if reply.keys() & {"start", "starttime", "offset", "audiofilepath"}:
        return records.read(source, [value])
    if isinstance(text := reply.get("text"), str) and text.strip():
        return records.read(source, [{"text": text}])
    empty = [name for name in (*anywhere.LISTS, "monologues") if reply.get(name) == []]
    if empty or text == "":
        return Document("JSON", transcribes=not any("diariz" in name for name in empty))
    if _status(reply):
        raise only_a_job(source)
    if reason := reply.get("detail") or reply.get("message"):
        raise job_failed(source, reason)
    keys = f"the keys {some(reply, 8)}" if reply else "no keys"
    raise source.failure(
        f"JSON with {keys} is no transcript that attrib knows; "
        "give a list of objects with start, end, speaker and text"
    )


def _folded(value: dict[Any, Any]) -> dict[str, Any]:
    return {fold(str(key)): each for key, each in value.items()}


def _from_list(items: list[Any]) -> dict[str, Any]:
    # Google's Node client pads its reply with nulls.
    replies = [each for each in items if isinstance(each, dict)]
    return replies[0] if len(replies) == 1 and "results" in replies[0] else {"segments": items}


def _status(reply: dict[str, Any]) -> str:
    status = reply.get("status", reply.get("transcriptionjobstatus", reply.get("jobstatus")))
    return fold(status) if isinstance(status, str) else ""


def _check_finished(source: Source, reply: dict[str, Any]) -> None:
    status = _status(reply)
    reason = next((reply[key] for key in _REASONS if reply.get(key)), None)
    if reason or status in _FAILED:
        reason = reason.get("message", reason) if isinstance(reason, dict) else reason
        raise job_failed(source, reason or status)
    operation = "name" in reply and "metadata" in reply and not reply.keys() & {"done", *anywhere.LISTS}
    if status in _UNFINISHED or reply.get("done") is False or operation:
        raise source.failure(
            f"the service's job has not finished ({status or 'not done'}); fetch the reply again when it has"
        )
