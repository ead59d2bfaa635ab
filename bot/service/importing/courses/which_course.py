"""Which course each fleet in a file is. A new one is opened only where no stored one is meant."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz.distance import DamerauLevenshtein

from bot.name_index import NameIndex
from bot.names import MAX_NAME_LENGTH, free_id, name_key, words
from bot.readers.source import Source, SourceSeries
from bot.service.importing.courses.likeness import Likeness, likeness
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import (
    ALL,
    Answers,
    Choice,
    OpenQuestionError,
    Question,
    plain_choices,
)
from bot.text import Text, UserError
from storage.decisions import CourseMerge
from storage.records import CourseOpening, FleetTitle, Siblings


class CourseFinder:
    """Finds or opens the courses of one file's fleets, and adds them to the proposal.

    A fleet is given by its key, which is the `name_key` of its title, or empty if it has none.
    """

    def __init__(
        self,
        proposal: Proposal,
        source: Source,
        answers: Answers,
        fleets: Mapping[str, Sequence[SourceSeries]],
    ) -> None:
        """Prepare to find a course for each of a file's fleets.

        `fleets` has each fleet's series, by the `name_key` of its title.
        """
        self._proposal = proposal
        self._source = source
        self._answers = answers
        self._fleets = fleets
        self._stored = list(proposal.results().all_courses.values())
        self._compared: dict[str, list[Likeness]] = {}

    def courses_of(self, group: Sequence[str], is_whole_file: bool) -> dict[str, str]:
        """Return a course id for each fleet in `group`, by the `name_key` of the fleet's title.

        `group` is one fleet, or several that are the same races under other handicaps, such as IRC
        and ECHO. Their courses are linked as siblings, and a second fleet for the same course is
        left out. `is_whole_file` says that the file has no other group.
        """
        lead, *others = sorted(group, key=self._certainty, reverse=True) if group[1:] else group
        course_ids = {lead: self._course_of(lead, is_whole_file)}
        for key in others:
            course_id = self._sibling_course(key, lead, list(course_ids.values()))
            if course_id not in course_ids.values():
                course_ids[key] = course_id
        for key, course_id in course_ids.items():
            series = self._fleets[key][0]
            if series.fleet:
                self._proposal.state(FleetTitle(key, bool(series.boat_class), course_id))
            if course_id != course_ids[lead]:
                self._proposal.state(Siblings(course_ids[lead], course_id))
        return course_ids

    def _certainty(self, key: str) -> tuple[bool, ...]:
        """Return a sort key for how surely the fleet's course is known. The surest leads."""
        results = self._proposal.results()
        course = results.course_titled(self._fleets[key][0].fleet)
        given = results.course_titled(self._answers.course or "")
        return (
            bool(course and given and course.id == given.id),
            course is not None,
            bool(course and name_key(course.name) == key),
            key in self._answers.fleets,
            any(alike.same_races for alike in self._likenesses(key)),
        )

    def _course_of(self, key: str, is_whole_file: bool) -> str:
        """Return the id of a fleet's course. Ask before opening one that resembles a stored one."""
        series = self._fleets[key][0]
        results = self._proposal.results()
        given = self._answers.course if is_whole_file or series.boat_class or not key else None
        if series.boat_class:  # a Manage2Sail class stays on the course that it was given before
            given = self._answers.classes.get(key) or given
            known = (course.id for course in results.by_id.values() if key in course.course.classes)
            if not given and (course_id := next(known, None)):
                return self._reopened(course_id)
        name = given or series.fleet or self._course_for_untitled(key)
        if self._source.typed and not results.course_titled(name):  # "stor" for Stor Bane
            fitting = NameIndex.of(course.name for course in self._stored).match(name)
            name = fitting[0] if len(fitting) == 1 else name
        if course_id := self._as_named(name):
            return course_id
        could_be = self._could_be(name, key, named_by_admin=bool(given))
        # The same starts under another handicap are a sibling course, and need no question.
        siblings = [alike for alike in could_be if alike.other_scoring and not given]
        if len(siblings) < len(could_be) and ALL not in self._answers.scorings:
            raise _which_course(name, could_be)
        course_id = self._opened(name)
        if siblings:
            self._proposal.state(Siblings(siblings[0].course.id, course_id))
        return course_id

    def _sibling_course(self, key: str, lead: str, group_course_ids: Sequence[str]) -> str:
        """Return the course id of the fleet `key`, which is `lead`'s races under another handicap.

        If `lead` is IRC, ECHO is looked for among the courses linked to IRC's, and else gets a new
        course. `group_course_ids` are those given out so far, the lead's first.
        """
        name = self._fleets[key][0].fleet
        if course_id := self._as_named(name):
            return course_id
        family = self._proposal.results().by_id[group_course_ids[0]].siblings
        free_ids = {course.id for course in family}.difference(group_course_ids)
        free = [alike for alike in self._likenesses(key) if alike.course.id in free_ids]
        same = [alike for alike in free if alike.same_races]
        if lead in self._answers.fleets:  # both fleets were retitled, and one answer settles both
            same = same or free
        if len(same) == 1:
            return self._reopened(same[0].course.id)
        could_be = [alike for alike in free if not alike.other_scoring]
        if could_be and ALL not in self._answers.scorings:
            raise _which_course(name, could_be)
        return self._opened(name)

    def _as_named(self, name: str) -> str | None:
        """Return the id of the course that has this title, or that an admin has said it is."""
        answer = self._answers.fleets.get(name_key(name))
        if course := self._proposal.results().course_titled(answer or name):
            return self._reopened(course.id)
        return self._opened(answer) if answer else None

    def _course_for_untitled(self, key: str) -> str:
        """Return the name of the course for a fleet with no title, or ask for it.

        That is the club's only course, or the only one that has earlier races of this very file.
        """
        if len(self._stored) == 1 and (self._source.typed or self._likenesses(key)[0].shared_boats):
            return self._stored[0].name
        continued = [alike.course for alike in self._likenesses(key) if alike.same_races]
        if len(continued) == 1 and not self._source.typed:
            return continued[0].name
        choices = plain_choices([course.name for course in self._stored])
        raise OpenQuestionError(Question("course", Text("ask.course"), choices, free_text=True))

    def _could_be(self, name: str, key: str, named_by_admin: bool) -> list[Likeness]:
        """Return the stored courses that have nearly this name, or most of the fleet's boats.

        An admin who types a new name means a new course, even for the same boats. Then a course
        is in question only if it has the same races too.
        """
        return [
            alike
            for alike in self._likenesses(key)
            if (alike.shared_boats > 0.5 and (alike.same_races or not named_by_admin))
            or _is_near_miss(name, alike.course.name)
        ]

    def _likenesses(self, key: str) -> list[Likeness]:
        """Return what the fleet has in common with each stored course, the closest first."""
        if key not in self._compared:
            found = [likeness(self._fleets[key], course) for course in self._stored]
            found.sort(key=lambda alike: (alike.same_races, alike.shared_boats), reverse=True)
            self._compared[key] = found
        return self._compared[key]

    def _reopened(self, course_id: str) -> str:
        """Add the record that created a stored course to this upload too, and return its id.

        If the upload that first created the course is undone, this one's races still have a course.
        """
        self._proposal.state(self._proposal.results().ledger.opening(course_id))
        return course_id

    def _opened(self, name: str) -> str:
        """Add a new course with this name to what the upload will save, and return its id."""
        if len(name) > MAX_NAME_LENGTH:
            raise UserError("import.long_course", limit=MAX_NAME_LENGTH)
        ledger = self._proposal.results().ledger
        used_ids = {opening.id for opening in ledger.of_kind(CourseOpening)}
        used_ids.update(merge.course_id for merge in ledger.of_kind(CourseMerge))
        opening = CourseOpening(free_id(name, used_ids), name)
        self._proposal.state(opening)
        return opening.id


def _which_course(name: str, could_be: Sequence[Likeness]) -> OpenQuestionError:
    """Return the question whether the fleet is one of these courses, or a course of its own."""
    courses = [alike.course.name for alike in could_be]
    choices = [Choice(other, Text("choice.same_course", course=other)) for other in courses]
    choices.append(Choice(name, Text("choice.own_course")))
    text = Text("ask.fleet", fleet=name, courses=courses)
    return OpenQuestionError(Question("fleet-is", text, choices, name))


def _is_near_miss(name: str, other: str) -> bool:
    """Return whether the name is a mistyped or shortened `other`, as "Stor" is of "Stor Bane".

    One slip of the keys is allowed, or two in a name of more than eight characters. Letters and
    numbers that stand alone must agree, since "Class A" and "Class B" are two courses.
    """
    ours = words(name)
    theirs = words(other)
    slips = DamerauLevenshtein.distance("".join(ours), "".join(theirs))
    is_close = slips <= 1 + (len(other) > 8) or set(ours) <= set(theirs)
    return bool(ours) and is_close and _letters_and_numbers(ours) == _letters_and_numbers(theirs)


def _letters_and_numbers(name_words: Sequence[str]) -> list[str]:
    """Return the words that number a class, such as "a", "2", "j80" and "iii"."""
    return [word for word in name_words if re.fullmatch(r"\w?|.*\d.*|[ivx]+", word)]
