"""Which stored race, if any, each race in a file is.

The publisher's id; else the same start; else the same place in the same series. The same results
within a day or two are a question, and anything else is a new race.
"""

from bot.service.importing.incoming import Incoming
from bot.service.importing.matching.likeness import LIKELY, PROOF, SURE
from bot.service.importing.matching.matches import Matches
from bot.service.importing.matching.race_pairs import Pair, StoredRaces
from bot.service.importing.matching.runs import match_runs
from bot.service.importing.matching.same_day import SameDay
from bot.service.importing.matching.same_series import match_an_edition

NEAR_DAYS = 2
REDATED_DAYS = 31


def match_races(incoming: Incoming, stored: StoredRaces) -> Matches:
    matches = Matches(incoming, stored)
    matches.accept_closest(stored.known_as, lambda pair: True)
    SameDay(matches).match()
    matches.accept_closest(stored.undated_beside, lambda pair: pair.likeness.evidence >= PROOF)
    for series in stored.under_same_title():
        match_an_edition(matches, series)
    match_runs(matches)
    _match_corrected_dates(matches)
    for pair in matches.closest(lambda race: stored.near(race, NEAR_DAYS), _could_be):
        matches.doubt(pair)
    for pair in matches.closest(stored.undated_beside, _could_be_undated):
        matches.doubt(pair)
    return matches


def _match_corrected_dates(matches: Matches) -> None:
    """The same label and results under another date, unless a new series has begun."""
    pairs = list(matches.closest(matches.stored.labelled_as, lambda p: _is_redated(matches, p)))
    all_identical = all(pair.likeness.identical for pair in pairs)
    # A small fleet often repeats its order, so that alone is too little.
    backed = matches.found or sum(pair.likeness.evidence for pair in pairs) >= SURE
    for pair in pairs:
        likeness = pair.likeness
        lately = pair.days_apart <= REDATED_DAYS and likeness.evidence >= LIKELY
        whole_order = likeness.identical and likeness.same_finishers and likeness.shared > 1
        among_known_races = likeness.similar and likeness.shared > 2 and matches.found
        if likeness.same_times or (lately and all_identical and backed):
            matches.accept(pair)
        elif whole_order or among_known_races:
            matches.doubt(pair)


def _is_redated(matches: Matches, pair: Pair) -> bool:
    """Some clubs call each day's first race R1."""
    repeats = len(matches.stored.labelled_as(pair.ours)) > 1 and not pair.likeness.same_times
    return pair.same_title and pair.days_apart > 0 and not repeats


def _could_be(pair: Pair) -> bool:
    if pair.ours.typed and pair.likeness.no_finishers:
        return not (pair.likeness.strangers and pair.days_apart)
    return _could_be_misdated(pair) if pair.days_apart else _could_be_that_days(pair)


def _could_be_misdated(pair: Pair) -> bool:
    likeness = pair.likeness
    pasted = pair.ours.typed or pair.stored.typed
    labels_allow = pasted or pair.unlabelled or pair.same_label
    much_the_same = likeness.similar and (pasted or not likeness.other_times)
    return likeness.shared > 2 and (likeness.same_times or (labels_allow and much_the_same))


def _could_be_that_days(pair: Pair) -> bool:
    if pair.other_start or pair.numbered_apart:
        return pair.likeness.evidence >= SURE / 2
    if pair.follows_a_paste or (pair.same_label and pair.same_title):
        return True
    return pair.likeness.shared > 0 and (pair.unlabelled or pair.likeness.similar)


def _could_be_undated(pair: Pair) -> bool:
    much_the_same = pair.likeness.similar and pair.likeness.shared > 2
    return pair.likeness.evidence >= SURE or (pair.follows_a_paste and much_the_same)
