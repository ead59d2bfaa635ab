"""Stage 3: which boat each row of a file is.

Each way in which a boat is listed becomes an entry, in `which_boat`. The rules that then tell which
entries are one boat are in `results/grouping.py`, since they apply to stored entries as well.
`decisions` overrules them where an admin has answered, or where the club's own export says so.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.names import name_key
from bot.readers.source import Source
from bot.service.importing.boats import decisions
from bot.service.importing.boats.fleet_size import check_entrants
from bot.service.importing.boats.new_listings import ListedSeries, list_series
from bot.service.importing.boats.which_boat import EntryList, boat_question
from bot.service.importing.days import DatedSeries
from bot.service.importing.findings import BoatQuestion, Findings
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import Answers
from bot.service.results.club import CourseResults
from model.records import Entrant, Entry, Rated
from storage.decisions import BoatMerge, BoatSplit, CourseSetting

__all__ = ["IdentifiedBoats", "ListedSeries", "identify_boats"]


class IdentifiedBoats(NamedTuple):
    """One course's part of a file, with an entry and a boat for each row."""

    course: CourseResults  # without the file
    trial: CourseResults  # with all the file's races added as new, to tell each entry's boat
    entry_of: Mapping[Entrant, Entry]
    series: list[ListedSeries]
    findings: Findings


def identify_boats(
    proposal: Proposal,
    course_id: str,
    dated: Sequence[DatedSeries],
    source: Source,
    answers: Answers,
    earlier: Findings,
) -> IdentifiedBoats:
    """Work out which boat each row of one course's results is, and ask about any that is unclear.

    The answer has each row's entry (her name, helm and sail number as written), the races ready to
    store, and the questions. Merges and splits that the admin has answered are added to `proposal`.
    The entries are not, since only those in a race that is saved are stored. `earlier` has the
    names that the upload's earlier files settled.
    """
    course = _rating(proposal, course_id, answers.rate)
    check_entrants(course.name, dated)
    entries = EntryList(proposal.before, proposal.results(), course, source, answers)
    entries.enter(dated)
    used_race_ids = proposal.results().families.race_ids_ever
    series = list_series(course_id, dated, entries, source, used_race_ids)
    listings = [listing for listed in series for listing in listed.listings]

    def with_the_file() -> CourseResults:
        """Return the course as it would be with the file's entries and races added."""
        return proposal.results_with([*entries.entry_of.values(), *listings]).by_id[course_id]

    trial = with_the_file()
    read_as = dict(earlier.read_as) | entries.read_as
    answered = decisions.as_answered(trial, entries, answers, read_as)
    if answered.decisions:
        proposal.state(*answered.decisions)
        trial = with_the_file()
        decisions.check_merged(answered.decisions, trial)

    questions = list(entries.questions)
    if source.exported:
        made: set[BoatMerge | BoatSplit] = set()
        # An entry that is parted from one namesake may join the next, so this is repeated.
        while needed := [d for d in decisions.as_exported(trial, entries) if d not in made]:
            made.update(needed)
            proposal.state(*needed)
            trial = with_the_file()
    else:
        questions += _about_doubtful_entries(trial, entries, answers)

    names_read = tuple((entries.read_as | answered.read_as).items())
    findings = Findings(boat_questions=tuple(questions), read_as=names_read)
    return IdentifiedBoats(course, trial, entries.entry_of, series, findings)


def _rating(proposal: Proposal, course_id: str, rated: Rated | None) -> CourseResults:
    """Return the course, after applying any answer on whether its odds are for boats or for helms.

    `rated` is that answer. If it is news, it is added to `proposal` to be saved.
    """
    course = proposal.results().by_id[course_id].course
    if rated and not (course.rates_chosen and course.rates == rated):
        proposal.state(CourseSetting(course_id, rates=rated))
    return proposal.results().by_id[course_id]


def _about_doubtful_entries(
    trial: CourseResults, entries: EntryList, answers: Answers
) -> Iterator[BoatQuestion]:
    """Yield a "which boat is this?" question for each new name that fits several of the boats.

    `trial` is the course with the file's races added. A plain `Frida` at a club with two Fridas
    must be answered before saving. With a helm or a sail number, she can be a boat of her own until
    an admin says otherwise.
    """
    for entry_id, others in trial.doubts.items():
        boat = trial.boat_of[entry_id]
        if entries.is_new(entry_id) and name_key(boat.name) not in answers.boats:
            names = [trial.boat_names[other] for other in others]
            blocking = boat.lead.entrant.is_bare
            question = boat_question("ask.which_boat", boat.name, names, blocking)
            yield BoatQuestion(question, entry_id)
