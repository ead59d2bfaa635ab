"""Seeded random changes to a club, and all that a member could see of it."""

import datetime as dt
import hashlib
import json
import random
from dataclasses import replace

from bot.service.admin import boats, courses, series
from bot.service.admin.export import as_csv
from bot.service.forecasts.when import Moment, When
from bot.service.importing import uploads
from bot.service.series.standings import every_series
from model.records import Actor
from tests.support.club import in_every_language
from tests.support.pages import series_page
from tests.support.scored_pages import scored_page

NAMES = ["1.000", "Frida", "Frida", "Total", "No Name", "=Auk", "08", "8", "Coot"]
HELMS = ["Ann Oar", "Bo Keel", "Cy Mast", "Di Boom", "Ed Jib", "Flo", "Gus", "Hal", "Ida"]
DAYS = [dt.date(2026, 5, 6) + dt.timedelta(weeks=week) for week in range(5)]
EDITS = [
    *({"code": code} for code in ("DSQ", "DSQ", "FIN", "RDG")),
    *({"place": 1}, {"remove": True}, {"points": 1.5}),
]


def random_file(dice):
    """Guest helms, namesakes, blanks and corrections, with or without series and times."""
    course = dice.choice(["Bay", "Bay", "Sound"])
    columns = dice.choice([["boat"], ["boat", "helm", "sail"], ["helm", "sail"], ["boat", "sail"]])
    title = dice.choice(["", "Spring", "Cup"])
    timed = dice.random() < 0.5
    rows = []
    for week in dice.sample(range(5), dice.randint(1, 2)):
        for place, boat in enumerate(dice.sample(range(len(NAMES)), dice.randint(2, 5)), 1):
            helm = HELMS[boat] if dice.random() < 0.8 else dice.choice(HELMS)
            known = {"boat": NAMES[boat], "helm": helm, "sail": f"DEN {boat + 10}"}
            code = dice.choice(["", "", "", "", "DNF", "DNC"])
            time = f"1:{place + week * 6:02}:00" if timed and not code else ""
            result = code, "" if code else place, time, place if title else ""
            rows.append([course, DAYS[week], f"R{week}", title, *map(known.get, columns), *result])
    headings = ["course", "date", "race", "series", *columns]
    return as_csv(rows, [*headings, "status", "place", "corrected", "points"])


def random_page(dice):
    """An edition of a series, in which old races may have changed."""
    races = {}
    for week, day in enumerate(DAYS[: dice.randint(1, 5)]):
        fleet = [name for name in ("Frida", "Coot", "Tern", "Skua", "Gull") if dice.random() < 0.9]
        minutes = {name: 10 * week + len(name) * ord(name[1]) % 9 + 1 for name in fleet}
        if fleet and dice.random() < 0.2:
            minutes[dice.choice(fleet)] = dice.choice(["DSQ", 59])
        races[f"R{week} - {day}"] = minutes or {"Coot": 1}
    title = dice.choice(["Summer", "Summer", "Trophy"])
    return series_page(title, races, dice.choice(["Bay", "Sound"]), timed=title == "Summer")


def random_scored_page(dice):
    """Part of a season with ties and discards, which may be scored under two handicaps.

    Its course may have only the early or the late races, as when a fleet is retitled.
    """
    weeks = dice.choice([range(2), range(2, 5), range(4), range(5)])
    fleets = dice.choice([["Bay"], ["Sound"], ["IRC", "HPH"], ["IRC", "HPH"]])
    boats = ["Frida", "Coot", "Tern", "Skua", "Gull"]
    if len(fleets) == 2:
        boats = ["Puffin", "Shag", "Stint", "Teal", "Wigeon"]
    scorings = {fleet: {} for fleet in fleets}
    for week in weeks:
        codes = {dice.choice(boats): dice.choice(["DNC", "RET"])} if dice.random() < 0.3 else {}
        for fleet, races in scorings.items():
            same_each_time = random.Random(f"{fleet} {week}")
            minutes = {boat: same_each_time.randint(30, 37) for boat in boats}
            races[f"R{week} - {DAYS[week]}"] = minutes | codes
    return scored_page(dice.choice(["Autumn", "Autumn", "Trophy"]), scorings, len(weeks) // 2)


async def upload(club, dice, file):
    options = {"points": "low"}
    while questions := await club.questions(file, **options):
        question = questions[0]
        answer = dice.choice(question.choices).value
        if question.subject:
            answer = [*options.get(question.option, []), f"{question.subject}={answer}"]
            assert len(answer) < 20, in_every_language(question.text)
        options[question.option] = answer
    await club.load(file, **options)


async def fetch(club, file):
    """Save what is not held, as following does."""
    context = await club.context()
    draft = uploads.read_files(context, [("fetched", file.encode())])
    draft = replace(draft, site=Actor("Sailwave", "site"))
    plan = await uploads.preview(context, draft)
    if not plan.blocked:
        await uploads.save(context, draft, plan)


async def change_something(club, dice):
    context = await club.context()
    if not context.results.courses or dice.random() < 0.35:
        make_file = dice.choice([random_file, random_page, random_scored_page])
        return await upload(club, dice, make_file(dice))
    course = dice.choice(list(context.results.courses.values()))
    boat, other = (dice.choice(sorted(course.boats)) for _ in range(2))
    race = dice.choice(course.races)
    names = course.boats[boat].names
    title = dice.choice(["Spring", "Cup", "Summer", "Autumn", course.name])
    when = When(course.name)
    edit = dice.choice(EDITS)
    merged, into = dice.choice(
        [("Sound", "Bay"), ("Sound", "Bay"), ("Bay", "Sound"), ("HPH", "IRC")]
    )
    jobs = {
        lambda: fetch(club, random_page(dice)): 2,
        lambda: boats.merge(context, boat, other, course.name): 3,
        lambda: boats.split(context, boat, dice.choice(names.sails or [boat]), course.name): 3,
        lambda: boats.rename(
            context, boat, dice.choice(["2.500", "Tern", "Frida"]), course.name
        ): 2,
        lambda: boats.nickname(context, boat, "Chief", course=course.name): 1,
        lambda: club.edit(race.id, boat, **edit): 3,
        lambda: club.void(race.id): 2,
        lambda: courses.change(context, course.name, dice.choice(["boats", "helms"]), None): 1,
        lambda: courses.merge(context, merged, into): 1.5,
        lambda: series.change(context, title, when, discards=dice.choice(["2", "none"])): 1,
        lambda: series.rename(context, title, dice.choice(["Gold", "Silver"]), when): 0.5,
    }
    return await dice.choices(list(jobs), list(jobs.values()))[0]()


async def tables_of(club):
    """Each series' lines, by course, season and name."""
    context = await club.context()
    return {
        f"{course.name} {season} {standings.name}": [
            f"{line.rank} {line.name} {line.net:g} {line.total:g}" for line in standings.lines
        ]
        for course in context.results.courses.values()
        for season in {race.season for race in course.races}
        for standings in every_series(context, Moment(course, season, None))
    }


async def as_seen(club):
    return {"export": await club.export(), "tables": await tables_of(club)}


async def digest_of(club):
    """Of the export, the tables, and the odds between each course's two latest winners.

    The export's last two columns are left out: earlier releases stated too little about discards,
    and had no standings.
    """
    seen = await as_seen(club)
    seen["export"] = [row.rsplit(",", 2)[0] for row in seen["export"].splitlines()]
    odds = []
    for name, course in (await club.context()).results.courses.items():
        boats = list(course.races[-1].places)[:2]
        matchups = await club.odds(*boats, course=name) if len(boats) == 2 else []
        odds += [each.chance and round(each.chance.probability, 6) for each in matchups]
    return hashlib.sha256(json.dumps([seen, odds], sort_keys=True).encode()).hexdigest()[:8]
