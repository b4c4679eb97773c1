"""A look at a deployed stack from outside, with the owner's AWS credentials. It changes nothing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

_CONFIG = Config(connect_timeout=5, read_timeout=10, retries={"mode": "standard", "total_max_attempts": 2})


class AwsRefused(Exception):
    """No credentials, no region, no permission or no connection."""


class NoSuchStack(Exception):
    def __init__(self, region: str) -> None:
        super().__init__(region)
        self.region = region


@dataclass(frozen=True, slots=True)
class Stack:
    status: str
    outputs: Mapping[str, str]


class Account:
    def stack(self, name: str) -> Stack:
        with _our_errors():
            client = self._session.client("cloudformation", config=_CONFIG)
            try:
                found = client.describe_stacks(StackName=name)["Stacks"][0]
            except ClientError as error:
                if "does not exist" in str(error):
                    raise NoSuchStack(client.meta.region_name) from error
                raise
        outputs = {output["OutputKey"]: output["OutputValue"] for output in found.get("Outputs", ())}
        return Stack(found["StackStatus"], outputs)

    def messages_in(self, queue_url: str) -> int:
        with _our_errors():
            reply = self._session.client("sqs", config=_CONFIG).get_queue_attributes(
                QueueUrl=queue_url,
                AttributeNames=["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"],
            )
        return sum(map(int, reply["Attributes"].values()))

    @cached_property
    def _session(self) -> boto3.Session:
        """Made inside `_our_errors`, because it refuses a profile that does not exist."""
        return boto3.Session()


@contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise AwsRefused(str(error)) from error
