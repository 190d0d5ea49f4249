"""Was all the data there? "Yes" needs evidence from every source."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from recon.config.settings import Config, Interface
from recon.model.clock import ONE_DAY, day_end, day_start
from recon.model.run import Run, SourceStatus
from recon.model.vocabulary import Kind, SourceState
from recon.report.language import Language
from recon.report.standing import Standing
from recon.report.unconfigured import Unconfigured

_LONGEST_BREAK = 31  # days without work


@dataclass(frozen=True)
class Doubt:
    """Something that recon has no means of knowing. It is no fault, and leaves the verdict alone."""

    interface: Interface | Unconfigured
    text: str


@dataclass(frozen=True)
class Sight:
    config: Config
    language: Language
    run: Run
    focus: date

    def doubts(self, standings: list[Standing], unconfigured: list[Unconfigured]) -> list[Doubt]:
        doubts = [Doubt(each.interface, text) for each in standings for text in self._of_interface(each)]
        unread = self.language.say("It is no longer configured, so its logs were not read.")
        return doubts + [Doubt(each, unread) for each in unconfigured]

    def _of_interface(self, standing: Standing) -> Iterator[str]:
        interface, state = standing.interface, standing.state
        if state is None or state.clock < self.run.clock or self.run.interface not in (None, interface.name):
            yield self.language.say("It was not checked in this run.")
            return
        if standing.has(Kind.GAP):
            return  # the answer is "No" already, and the gap says more
        day = self._last_working_day(interface)
        for source in standing.sources:
            if source.state is SourceState.FAILED:
                continue
            name = f"{self.language.say(source.side.value)} {source.name}".strip()
            if source.last_time is None:
                yield self.language.say(
                    "Source “{source}” has no record at all. Either nothing has happened yet, or it is the wrong log.",
                    source=name,
                )
            elif day and not self._reaches(source, source.last_time, day):
                yield self.language.say(
                    "Source “{source}” has no record since {at}. recon cannot tell whether {day} was quiet"
                    " or its log has not arrived. For an export, `max_age` settles that.",
                    source=name,
                    at=source.last_time,
                    day=day,
                )

    def _last_working_day(self, interface: Interface) -> date | None:
        """The day in focus, as a rule. A weekend must not hide that Friday's log is absent."""
        days = (self.focus - ONE_DAY * back for back in range(_LONGEST_BREAK))
        judged = (day for day in days if day >= (interface.start or date.min))
        return next(filter(self.config.work_time(interface).is_working_day, judged), None)

    def _reaches(self, source: SourceStatus, newest_record: int, day: date) -> bool:
        """An export under `max_age` that was written after the day speaks for it, even without a record."""
        zone = self.config.zone
        return newest_record >= day_start(day, zone) or max(source.writings, default=0) >= day_end(day, zone)
