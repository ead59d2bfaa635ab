"""Saying with menus what a file's unknown columns are."""

from tests.support.chat import items_of, labels_of, last_message, text_of

FILE = """Päivä;Vene;Kippari;Tasoitettu aika;Sija
13.5.2026;Tiira;Eero Salmi;1:03:45;2
13.5.2026;Haahka;Aino Luoto;1:02:10;1
13.5.2026;Kuikka;Ilona Kari;1:07:02;3"""


def menus_of(message):
    return [item for item in items_of(message) if "options" in item]


async def choose(server, message, prompt, label):
    """Pick the option whose label begins so, in the menus whose prompt has these words."""
    ((menu, option),) = [
        (menu, option)
        for menu in menus_of(message)
        for option in menu["options"]
        if prompt in menu["placeholder"] and option["label"].startswith(label)
    ]
    chosen = await server.admin.select(message, [option["value"]], custom_id=menu["custom_id"])
    return last_message(chosen)


async def test_three_menus_and_then_never_again(chat, server):
    message = await server.preview(FILE, course="Bay")
    assert "Vene: Tiira, Haahka, Kuikka" in text_of(message)
    assert len(menus_of(message)) == 3
    assert "Save" not in labels_of(message)
    message = await choose(server, message, "day of the race", "Päivä")
    message = await choose(server, message, "name of the boat", "Vene")
    await chat.restart()
    message = await choose(server, message, "place or", "Sija is the place")
    assert "1. Haahka" in text_of(message)
    await server.press(message, "Save")
    await server.upload(FILE.replace("13.5.", "20.5.").replace("Tiira", "Lokki"))
    assert await server.club.orders() == ["Haahka Tiira Kuikka", "Haahka Lokki Kuikka"]


async def test_a_file_of_30_columns(server):
    fillers = [f"Tieto {first}{second}" for first in "xy" for second in "bcdefghijklmn"][:25]
    headings, *rows = FILE.splitlines()
    lines = [";".join([*fillers, headings])]
    lines += [
        ";".join([*(f"@everyone *{'pitkä teksti ' * 5}{row[10:15]}" for _ in fillers), row])
        for row in rows
    ]
    message = await server.preview("\n".join(lines), course="Bay")
    # The boat may be any column but the date and the time.
    assert [len(menu["options"]) for menu in menus_of(message)] == [25, 3, 2, 2]
    assert "@everyone" not in text_of(message)
    message = await choose(server, message, "name of the boat", "Vene")
    message = await choose(server, message, "place or", "Tasoitettu aika is the corrected time")
    message = await choose(server, message, "day of the race", "Päivä")
    await server.press(message, "Save")
    (race,) = await server.club.races()
    assert (str(race.date), list(race.places)) == ("2026-05-13", ["Haahka", "Tiira", "Kuikka"])


async def test_a_wrong_answer_is_refused_and_can_be_given_again(server):
    file = "Date,Seura,Vene,Place\n2026-05-13,HSK,Haahka,1\n2026-05-13,HSK,Tiira,2"
    message = await server.preview(file, course="Bay")
    assert "HSK is already in this race" in text_of(await choose(server, message, "boat", "Seura"))
    await server.press(await choose(server, message, "boat", "Vene"), "Save")
    assert await server.club.orders() == ["Haahka Tiira"]
