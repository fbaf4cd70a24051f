"""The scan of a project's documents in the background, at most once in each interval."""

from ix_hooks.core import settings
from ix_hooks.core.jobs import Job
from ix_hooks.core.privacy.faults import find_faults
from ix_hooks.core.stamps import Stamps
from ix_hooks.memory.documents import document_scopes
from ix_hooks.memory.scopes import Access, access_at

_SCAN = "documents"


def request_scan(access: Access, is_behind: bool = False) -> str:
    """Start a scan if one is due, or a file is known to have changed. Returns what was done, for the log."""
    seconds = settings.DOCUMENT_INTERVAL.number() * 60
    if not seconds or find_faults() or not document_scopes(access):
        return ""
    if is_behind:
        seconds = 1
    if _stamps(access).claim(_SCAN, seconds) and scan_job(access).request():
        return f"started a scan of the documents of {access.directory}"
    return ""


def scan_job(access: Access) -> Job:
    return Job(_stamps(access).directory, _SCAN, f"{__name__}:scan", access.directory)


def scan(directory: str, items: list[str]) -> None:
    from ix_hooks.memory.document_index import drop_vanished, index_documents

    access = access_at(directory)
    drop_vanished(access)
    index_documents(access)


def _stamps(access: Access) -> Stamps:
    return Stamps(access.place())
