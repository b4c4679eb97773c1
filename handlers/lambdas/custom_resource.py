"""What CloudFormation asks of a custom resource, and what can come of it.

The registrar needs this to answer for a broken artifact, so it imports only the standard library.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Event = Mapping[str, Any]


class DeployFailure(Exception):
    """Its text is what the owner reads in the deploy's output."""


@dataclass(frozen=True)
class Resource:
    id: str
    """When an update changes it, CloudFormation then deletes the resource with the old one."""
    attributes: Mapping[str, str] = field(default_factory=dict)
