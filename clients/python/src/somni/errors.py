"""What the strict calls raise."""

from collections.abc import Sequence

from .types import Skipped


class SomniError(Exception):
    """A request failed.

    `code` is the server's, such as `invalid_request` or `not_found`, or else one of the client's: `unreachable`,
    `timeout`, `bad_response` (the answer is not Somni's) and `job_failed` (a dream or an erasure that was waited for).
    """

    def __init__(
        self,
        detail: str,
        *,
        code: str = "internal",
        status: int | None = None,
        field: str | None = None,
        skipped: Sequence[Skipped] = (),
        retry_after: float | None = None,
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code
        self.status = status
        self.field = field
        self.skipped = list(skipped)
        self.retry_after = retry_after

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later."""
        if self.status is None:
            return self.code in ("unreachable", "timeout")
        return self.status in (408, 429) or self.status >= 500
