"""Checks of a deployed stack."""

from handlers.cli.doctor.finding import Finding
from infra.stack import Account, AwsRefused, NoSuchStack

ADDRESS_OUTPUT = "WebhookAddress"
DEAD_LETTER_OUTPUTS = {"DeadLettersUrl": "Dead letters", "TimerDeadLettersUrl": "Dead timers"}

_SIGN_IN = "Set AWS_PROFILE and AWS_DEFAULT_REGION as for the deploy, and sign in if the session has expired."


def check_stack(name: str) -> tuple[list[Finding], str | None]:
    """The findings, and the address of the stack's webhook if it has one."""
    account = Account()
    try:
        stack = account.stack(name)
    except NoSuchStack as absent:
        remedy = (
            "Check the name and region against samconfig.toml (set AWS_DEFAULT_REGION), or `make deploy`."
        )
        return [Finding(f"There is no stack named {name} in {absent.region}.", remedy)], None
    except AwsRefused as refusal:
        return [Finding(f"AWS did not show the stack: {refusal}", _SIGN_IN)], None
    status = check_status(name, stack.status)
    if stack.outputs.keys() >= {ADDRESS_OUTPUT, *DEAD_LETTER_OUTPUTS}:
        queues = [_dead_letters(account, stack.outputs[k], what) for k, what in DEAD_LETTER_OUTPUTS.items()]
        return [status, *queues], stack.outputs[ADDRESS_OUTPUT]
    if status.remedy:
        return [status], None
    return [Finding(f"The stack {name} is not this bot's.", "Give the stack_name in samconfig.toml.")], None


def check_status(name: str, status: str) -> Finding:
    fact = f"The stack {name} is {status}."
    cause = f"`aws cloudformation describe-stack-events --stack-name {name}` gives the cause."
    if status in ("CREATE_COMPLETE", "UPDATE_COMPLETE", "IMPORT_COMPLETE"):
        return Finding(fact)
    if status == "REVIEW_IN_PROGRESS":
        return Finding(fact, "Its first deploy was never confirmed. Run `make deploy ARGS=--guided`.")
    if status.endswith("IN_PROGRESS"):
        return Finding(fact, "Wait for it to finish, then check again.")
    if status == "UPDATE_ROLLBACK_COMPLETE":
        return Finding(fact, f"The last update was undone. {cause} Mend that and deploy again.")
    if status.startswith("UPDATE"):
        return Finding(fact, f"{cause} Mend that, roll the stack back in CloudFormation, and deploy again.")
    return Finding(fact, f"{cause} Mend that, run `sam delete --stack-name {name}`, and deploy again.")


def _dead_letters(account: Account, url: str, what: str) -> Finding:
    try:
        count = account.messages_in(url)
    except AwsRefused as refusal:
        remedy = "Use credentials that allow sqs:GetQueueAttributes, and check that the queue exists."
        return Finding(f"{what} could not be counted: {refusal}", remedy)
    if not count:
        return Finding(f"{what}: none.")
    remedy = "Find the cause in the logs, then see “Replay dead letters” in docs/deploy.md."
    return Finding(f"{what}: {count}, in {url}", remedy)
