"""The audit (docs/audit.md): recompute every ball, winner and cent of an export, trusting none."""

from host_tools.audit.report import Counts, Exceptional, Finding, Report
from host_tools.audit.run import audit
from host_tools.audit.trust import Trust

__all__ = ["Counts", "Exceptional", "Finding", "Report", "Trust", "audit"]
