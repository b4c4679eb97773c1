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
