"""What invokes a function: a URL, a queue, a schedule or CloudFormation. `invoke` maps event to result."""

import base64
import json
import threading
import time
import uuid
from contextlib import contextmanager

from tests.rehearsal.failure import Failure, expect
from tests.rehearsal.loopback import Response, serve

POLL_SECONDS = 0.05
SCHEDULED_EVENT = {"source": "aws.events", "detail-type": "Scheduled Event", "detail": {}}


def function_url(invoke, on_failure):
    """A context manager that yields the URL."""

    def respond(request):
        event = {
            "version": "2.0",
            "routeKey": "$default",
            "rawPath": request.path,
            "rawQueryString": "",
            "headers": {name.lower(): value for name, value in request.headers.items()},
            "requestContext": {"http": {"method": request.method, "path": request.path}},
            "body": request.body.decode(),
            "isBase64Encoded": False,
        }
        try:
            result = invoke(event)
        except Failure as failure:
            on_failure(failure)
            return Response(502, b"Internal Server Error")
        body = result.get("body", "").encode()
        body = base64.b64decode(body) if result.get("isBase64Encoded") else body
        return Response(result["statusCode"], body, result.get("headers", {}))

    return serve(respond)


@contextmanager
def queue_poller(sqs, url, invoke, on_failure, *, batch_size=10, partial_failures=True, delay=0):
    """An event source mapping; moto's own swallow messages. `delay` is added on the way to the function."""
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    stopped = threading.Event()

    def deliver(messages):
        time.sleep(delay)
        result = invoke({"Records": [_record(message, arn) for message in messages]}) or {}
        reported = result.get("batchItemFailures", ()) if partial_failures else ()
        failed = {failure["itemIdentifier"] for failure in reported}
        for message in messages:
            if message["MessageId"] not in failed:
                sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])

    def poll():
        while not stopped.is_set():
            try:
                # No long poll: it would hold the lock around moto.
                reply = sqs.receive_message(
                    QueueUrl=url, MaxNumberOfMessages=batch_size, MessageSystemAttributeNames=["All"]
                )
                if messages := reply.get("Messages"):
                    deliver(messages)
                    continue
            except Exception as error:
                on_failure(error)
            stopped.wait(POLL_SECONDS)

    poller = threading.Thread(target=poll, daemon=True)
    poller.start()
    try:
        yield
    finally:
        stopped.set()
        poller.join()


def _record(message, arn):
    return {
        "messageId": message["MessageId"],
        "receiptHandle": message["ReceiptHandle"],
        "body": message["Body"],
        "attributes": message["Attributes"],
        "messageAttributes": {},
        "eventSource": "aws:sqs",
        "eventSourceARN": arn,
    }


def custom_resource(invoke, request_type, resource_type, properties, physical_id=None):
    """Makes one request as CloudFormation would, and returns the answer that was put to its URL."""
    answers = []
    ids = {"StackId": "stack", "RequestId": str(uuid.uuid4()), "LogicalResourceId": resource_type[8:]}

    def receive(request):
        if request.method != "PUT" or request.headers["Content-Type"] or len(request.body) > 4096:
            return Response(403)
        answers.append(json.loads(request.body))
        return Response()

    with serve(receive) as url:
        event = {
            **ids,
            "RequestType": request_type,
            "ResourceType": resource_type,
            "ResourceProperties": properties,
            "ResponseURL": f"{url}/answer?signature=1",
        }
        invoke(event | ({"PhysicalResourceId": physical_id} if physical_id else {}))
    expect(len(answers) == 1, f"{resource_type} answered CloudFormation {len(answers)} times")
    answer = answers[0]
    expect(ids.items() <= answer.items() and answer["PhysicalResourceId"], f"A malformed answer: {answer}")
    return answer
