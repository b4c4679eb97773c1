"""Translation. A language is a gettext catalogue in handlers/locale, and needs no code or build step."""

import gettext
import re
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path

LOCALE = Path(__file__).parent.parent / "locale"
ENGLISH = "en"

_COMMAND = re.compile(r"(?<![^\s>(«“])/([a-z]+)")


def later(text: str) -> str:
    """Marks a text for the catalogues where it is written, to be translated where it is used."""
    return text


class Words:
    """Texts are HTML with `{named}` gaps. What fills a gap must be HTML already: see `text.typed`."""

    def __init__(
        self, language: str, catalogue: gettext.NullTranslations, bot: Callable[[], str] | None = None
    ) -> None:
        self.language, self._catalogue, self._bot = language, catalogue, bot

    def in_a_group(self, bot: Callable[[], str]) -> "Words":
        """The same, with the bot's @name on each command: a bare one may not reach it there."""
        return Words(self.language, self._catalogue, bot)

    def command(self, name: str) -> str:
        return f"/{name}@{self._bot()}" if self._bot else f"/{name}"

    def __call__(self, text: str, /, **values: object) -> str:
        return self._addressed(self._catalogue.gettext(text)).format(**values)

    def plural(self, one: str, many: str, count: int, /, **values: object) -> str:
        return self._addressed(self._catalogue.ngettext(one, many, abs(count))).format(count=count, **values)

    @property
    def language_name(self) -> str:
        return self._catalogue.info().get("x-language-name", "English")

    def _addressed(self, text: str) -> str:
        return _COMMAND.sub(lambda found: self.command(found[1]), text) if self._bot else text


@cache
def languages() -> tuple[str, ...]:
    return ENGLISH, *sorted(file.stem for file in LOCALE.glob("*.po"))


def words(code: str) -> Words:
    """The nearest that we have to a Telegram language code such as `pt-br`."""
    code = code.lower()
    return _load(next((name for name in (code, code.partition("-")[0]) if name in languages()), ENGLISH))


@cache
def _load(language: str) -> Words:
    if language == ENGLISH:
        return Words(language, gettext.NullTranslations())
    return Words(language, gettext.GNUTranslations(BytesIO(_compiled(language))))


def _compiled(language: str) -> bytes:
    """The Lambda artifact has it ready, which spares a cold start both polib and the parsing."""
    if (ready := LOCALE / f"{language}.mo").exists():
        return ready.read_bytes()
    import polib

    return polib.pofile(str(LOCALE / f"{language}.po")).to_binary()
