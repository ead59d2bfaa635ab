"""The one line that tells the channel what a correction has changed."""

from collections.abc import Iterator

from bot.present.common import joined, shortened
from bot.present.post_series import series_name, some_of
from bot.present.voice import Markup, Voice
from bot.service.posting.headlines import Changes, PodiumChange, leading_boats, top_three
from bot.service.results.club import CourseResults
from bot.service.series.standings import Standings

DISQUALIFYING = {"DSQ", "DNE", "DGM", "BFD", "UFD"}
MAX_SENTENCES = 6  # a new edition of a page may change every race


def correction_line(say: Voice, news: Changes) -> Markup:
    """Return a line such as "Corrected: Auk is disqualified from R7. Brant wins the race."."""
    labels = {(change.posted.day, change.posted.label) for change in news.podiums}
    has_several_days = len({day for day, _ in labels}) > 1
    causes: list[str] = []
    effects: list[str] = []
    for change in news.podiums:
        race = _race_name(say, change, with_day=has_several_days)
        own_causes = list(_causes(say, change, race))
        causes += own_causes
        effects.append(_effect(say, change, race, is_named=bool(own_causes) and len(labels) == 1))
    effects += [_new_leader(say, table) for table in news.new_leaders]
    # A disqualification holds under both IRC and HPH, and is told once.
    sentences = list(dict.fromkeys(filter(None, [*causes, *effects])))
    if sentences[MAX_SENTENCES:]:
        sentences = [*sentences[:MAX_SENTENCES], say("correction.more")]
    return joined(say("correction.heading"), *sentences)


def _race_name(say: Voice, change: PodiumChange, with_day: bool) -> Markup:
    label = Markup(say.show(say.label(change.posted.label)))
    if not label:
        return say("correction.unlabelled", date=change.posted.day)
    return say("correction.race_of", race=label, date=change.posted.day) if with_day else label


def _causes(say: Voice, change: PodiumChange, race: str) -> Iterator[str]:
    """Yield a sentence for a race that is gone, or for each posted boat that lost its finish."""
    if not change.race:
        yield say("correction.withdrawn", race=race)
        return
    for boat in change.was:
        result = change.race.results.get(boat)
        if result and result.code and not result.finished:
            key = "correction.disqualified" if result.code in DISQUALIFYING else "correction.coded"
            yield say(key, boat=shortened(boat), race=race, code=result.code)


def _effect(say: Voice, change: PodiumChange, race: str, is_named: bool) -> str:
    """Return who wins the race now or, if the winner stands, its new top three."""
    if not change.race or not change.race.order:
        return ""
    name = say("correction.the_race") if is_named else race
    if change.has_new_winner:
        winners = change.race.order[0]
        boats = some_of(say, winners)
        sentence = say("correction.wins", boats=boats, count=len(winners), race=name)
    else:
        sentence = say(
            "correction.top", boats=some_of(say, list(top_three(change.race))), race=name
        )
    return _under(say, change.course, sentence)


def _new_leader(say: Voice, table: Standings) -> str:
    leaders = leading_boats(table)
    if not leaders:
        return ""
    sentence = say(
        "correction.champion" if table.ended and table.champions else "correction.leads",
        boats=some_of(say, leaders),
        count=len(leaders),
        series=series_name(say, table)
        if table.series.record.name
        else say("correction.the_series"),
    )
    return _under(say, table.series.course, sentence)


def _under(say: Voice, course: CourseResults, sentence: Markup) -> Markup:
    """Return the sentence, after its course's name if siblings share the post."""
    if not course.siblings[1:]:
        return sentence
    return say("correction.under", course=shortened(course.name), sentence=sentence)
