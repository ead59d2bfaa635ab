"""What Discord's developer portal says about the bot: who owns it, and who may invite it."""


def as_user(member):
    return {"id": str(member.id), "username": "someone", "discriminator": "0", "avatar": None}


def set_application(chat, **fields):
    """Change these fields in Discord's answers. simcord's own bot is public, and owns itself."""
    ask = chat.bot.http.application_info

    async def answer():
        return await ask() | fields

    chat.bot.http.application_info = answer
