"""The button under a matchup."""

from collections.abc import Sequence
from typing import Self

from bot.chat.buttons.lasting import LastingButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import clip
from bot.present.common import shortened
from bot.present.odds import trend_card
from bot.present.voice import Voice
from bot.service.forecasts import odds
from bot.service.forecasts.forecast import Matchup


class TrendButton(LastingButton, template=r"trend:(?P<matchup>(?:[0-9a-f]{12}:){3}\d{4}:\d{1,6})"):
    """Shows how a matchup has moved through the season."""

    @classmethod
    def of(cls, say: Voice, matchup: Matchup, shown: Sequence[Matchup]) -> Self:
        """Its label says what tells it from the other matchups that are `shown`."""
        label: str = say.plain(
            "trend.button" if len(shown) == 1 else "trend.button_for",
            boat=clip(matchup.boat, 30),
            opponent=clip(matchup.opponent, 30),
        )
        if any(each.forecast.course != matchup.forecast.course for each in shown):
            label = f"{shortened(matchup.forecast.course)} · {label}"
        return cls(f"trend:{odds.reference(matchup)}", label)

    async def press(self, request: Request) -> Reply:
        matchup, points = await request.compute(odds.trend, request.context, self.parts["matchup"])
        return trend_card(request.say, matchup, points)
