"""The error that a user can act on."""


class UsageError(Exception):
    """A request that can't be carried out. The message says why, and what to do."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return [str(self)]
