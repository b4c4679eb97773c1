"""Builds what the functions need from their environment, once for each process."""

import gc

from handlers.lambdas import USUAL_THRESHOLDS
from handlers.services import Services
from infra import aws, logs
from infra.queue.sqs import SqsQueue
from infra.settings import LambdaSettings
from infra.store.dynamo import DynamoStore


def start(settings: LambdaSettings) -> Services:
    logs.configure(logs.JsonLines())
    services = Services(
        DynamoStore(aws.client("dynamodb"), settings.table),
        queue(settings),
        paced=settings.paced,
        allowed_chats=settings.allowed_chats,
    )
    gc.freeze()
    gc.set_threshold(*USUAL_THRESHOLDS)
    return services


def queue(settings: LambdaSettings) -> SqsQueue:
    return SqsQueue(
        aws.client("sqs"),
        settings.courier_queue_url,
        settings.timer_queue_url,
        settings.dead_letter_queue_url,
        settings.side_queue_url,
    )


def secret(arn: str) -> str:
    return str(aws.client("secretsmanager").get_secret_value(SecretId=arn).get("SecretString", "")).strip()
