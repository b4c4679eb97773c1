"""What a group's admins have chosen."""

from pydantic import Field

from core.model import Model
from core.state.options import Options


class GroupSettings(Model):
    language: str = "en"
    defaults: Options = Field(default_factory=Options)
    family_only: bool = False
    only_admins_add: bool = False
    only_admins_open: bool = False
    new_decks_untold: bool = False
    """An upgrade changed the default decks, and no lobby has said so yet."""

    @property
    def allow_writing(self) -> bool:
        return not (self.family_only or self.only_admins_add)
