"""The hall's reports (docs/reports.md).

They only read the store, so any thread or process can make one while the hall plays on.
"""

from ballserver.reports.document import Report
from ballserver.reports.kinds import KINDS, build
from ballserver.reports.span import Span, parse_day, period_span, session_span, sessions
from ballserver.reports.spreadsheet import to_csv

__all__ = ["KINDS", "Report", "Span", "build", "to_csv", "to_pdf"]
__all__ += ["parse_day", "period_span", "session_span", "sessions"]


def to_pdf(report: Report, page: str = "letter") -> bytes:
    from ballserver.reports import printout  # A server that prints nothing never loads ReportLab.

    return printout.to_pdf(report, page)
