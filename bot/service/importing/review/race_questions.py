"""The questions about an upload's races. Each is asked once, for all the races that it concerns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.service.importing.draft import Draft
from bot.service.importing.findings import Doubt, Findings, TitleDoubt
from bot.service.importing.questions import NEW, SAME, Bulk, Choice, Question
from bot.service.importing.review.edits import Edited
from bot.service.importing.review.effects import Effects
from bot.service.importing.review.race_day import which_day
from bot.service.results.club import ClubResults
from bot.service.results.sheet import RaceSheet
from bot.text import Text


def about_races(
    after: ClubResults, findings: Findings, effects: Effects, edited: Edited, draft: Draft
) -> Iterator[Question]:
    """Yield the questions about races and series in doubt, an undated race, and disputed edits."""
    if findings.doubts:
        yield _same_or_new(after, findings.doubts, effects)
    elif findings.title_doubts:
        yield _same_series_or_new(findings.title_doubts)
    elif about_the_day := which_day(after, findings, effects.races, draft):
        yield about_the_day
    if disputed := effects.sheets(edited.in_dispute):
        choices = [Choice(value, Text(f"choice.{value}")) for value in ("keep", "replace")]
        yield Question("edits", Text("ask.edits", races=disputed), choices)


def _same_series_or_new(doubts: Sequence[TitleDoubt]) -> Question:
    """Return the question whether a title that has partly changed is still the stored series'."""
    titles = list(dict.fromkeys(doubt.title for doubt in doubts))
    stored = list(dict.fromkeys(doubt.stored_title for doubt in doubts))
    choices = [Choice(SAME, Text("choice.same_series")), Choice(NEW, Text("choice.new_series"))]
    race_ids = [race_id for doubt in doubts for race_id in doubt.race_ids]
    text = Text("ask.series", titles=titles, stored=stored)
    return Question("series-is", text, choices, race_ids=race_ids)


def _same_or_new(after: ClubResults, doubts: Sequence[Doubt], effects: Effects) -> Question:
    """Return the question whether the races in doubt are the stored ones that they resemble."""
    pairs = []
    for listing, stored_id, _ in doubts:
        race = after.races[stored_id]
        course = after.by_id[race.course_id]
        ours = replace(race, date=listing.day, label=listing.label, season=listing.season)
        heading_only = RaceSheet(ours, course.course, {})
        pairs.append(Text("ask.race_pair", race=heading_only, stored=course.sheet(race)))
    choices = [Choice(SAME, Text("choice.same_race")), Choice(NEW, Text("choice.new_race"))]
    bulk: Bulk | None = "matches" if all(doubt.has_same_results for doubt in doubts) else None
    text = Text("ask.race", count=len(pairs), pairs=pairs)
    race_ids = [doubt.listing.race_id for doubt in doubts]
    if not all(doubt.listing.date for doubt in doubts):
        # With no dates to go by, any race that looks new may be an old one too.
        race_ids += [race_id for race_id, change in effects.races.items() if not change.before]
    return Question("race-is", text, choices, bulk=bulk, race_ids=race_ids)
