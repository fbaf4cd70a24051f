"""How much of a search for broken sites is worth doing, for a caller that shows only the first few."""

from ix_hooks.core.platform import deadlines


class Quota:
    """Ends the search for a name once so many `files` have findings, and all of it near the deadline.

    Afterwards `is_full` or `is_late` says that it ended early. The default is no limit.
    """

    def __init__(self, files: float = float("inf"), spare_seconds: float = -float("inf")) -> None:
        self._files, self._spare_seconds = files, spare_seconds
        self.is_full = self.is_late = False

    def is_enough(self, files_found: int) -> bool:
        self.is_full |= files_found >= self._files
        return files_found >= self._files

    def is_over(self) -> bool:
        self.is_late |= deadlines.seconds_left() < self._spare_seconds
        return self.is_late

    @property
    def has_cut_short(self) -> bool:
        return self.is_full or self.is_late
