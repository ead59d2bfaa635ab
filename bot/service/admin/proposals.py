"""An admin's change, worked out away from the event loop and then saved."""

from collections.abc import Awaitable, Callable, Sequence
from functools import wraps
from typing import Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from bot.service.context import Context
from storage.changes import ChangeKind
from storage.ledger import Record

P = ParamSpec("P")
T = TypeVar("T")


class Proposal(NamedTuple, Generic[T]):
    """What a change would state, and what to answer once it is saved."""

    kind: ChangeKind
    subject: str
    records: Sequence[Record]
    answer: T


def carried_out(
    propose: Callable[Concatenate[Context, P], Proposal[T]],
) -> Callable[Concatenate[Context, P], Awaitable[T]]:
    """Turn a function that proposes a change into one that makes it."""

    @wraps(propose)
    async def make(context: Context, /, *args: P.args, **options: P.kwargs) -> T:
        proposal = await context.compute(propose, context, *args, **options)
        await context.commit(proposal.kind, proposal.subject, proposal.records)
        return proposal.answer

    return make
