"""The Cutline application: command line, dashboard, reports and a notebook's explorer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dashboard.notebook.opening import explore

__all__ = ["explore"]


def __getattr__(name: str) -> Any:
    # It loads on first use, so that the command line starts fast.
    if name == "explore":
        from dashboard.notebook.opening import explore

        return explore
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
