"""The job, under the name that the Compare page imports."""

from dashboard.state.job import Job

__all__ = ["Job"]
