"""A person, and what they can do in their Telegram app."""

from collections.abc import Mapping
from typing import Literal, TypedDict, Unpack

from infra.simulator.world.chats import Chat, PrivateChat
from infra.simulator.world.cloud import Cloud
from infra.simulator.world.content import Attachment, Content, Tap
from infra.simulator.world.entities import Entity, with_automatic
from infra.simulator.world.groups import Group
from infra.simulator.world.inline import MAX_QUERY, InlineQuery
from infra.simulator.world.links import read_link
from infra.simulator.world.messages import Message
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
CHANNEL_USER = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}
CHANNEL = {"id": -1_000_000_000_777, "type": "channel", "title": "A channel"}
MEMBER, BLOCKED = {"status": "member"}, {"status": "kicked", "until_date": 0}


class How(TypedDict, total=False):
    reply_to: Message | None
    topic: int | None
    disguise: Literal["anonymous", "channel"] | None
    monospace: bool | str
    """All of the text, or this piece of it."""


class Person(User):
    def __init__(self, cloud: Cloud, directory: Mapping[int, Chat], user_id: int, name: str) -> None:
        super().__init__(user_id, name)
        self.cloud = cloud
        self._directory = directory
        self.chat = PrivateChat(cloud, self)

    def say(self, chat: Chat, text: str, **how: Unpack[How]) -> Message:
        return self._send(chat, text, None, how)

    def tell_bot(self, text: str, **how: Unpack[How]) -> Message:
        """Says it in the private chat."""
        return self.say(self.chat, text, **how)

    def send_document(
        self, chat: Chat, name: str, content: bytes, caption: str = "", **how: Unpack[How]
    ) -> Message:
        return self._send(chat, caption, self.cloud.keep_file("document", name, content), how)

    def send_album(
        self,
        chat: Chat,
        files: Mapping[str, bytes],
        caption: str = "",
        caption_on: int = 0,
        **how: Unpack[How],
    ) -> list[Message]:
        """Several documents at once. Each is a message of its own, and only one has the caption."""
        with self.cloud.monitor:
            album = str(next(self.cloud.ids))
            documents = [self.cloud.keep_file("document", name, content) for name, content in files.items()]
            return [
                self._send(
                    chat, caption if each is documents[caption_on] else "", each, how, media_group_id=album
                )
                for each in documents
            ]

    def send_photo(
        self, chat: Chat, content: bytes = b"photo", caption: str = "", **how: Unpack[How]
    ) -> Message:
        return self._send(chat, caption, self.cloud.keep_file("photo", "photo.jpg", content), how)

    def send_sticker(self, chat: Chat, **how: Unpack[How]) -> Message:
        return self._send(chat, "", self.cloud.keep_file("sticker", "sticker.webp", b"sticker"), how)

    def edit(self, message: Message, text: str) -> None:
        with self.cloud.monitor:
            message.versions.append(_typed(text))
            message.edited_at = self.cloud.now()
            if message.chat.bot_hears(message):
                self.cloud.updates.add("edited_message", message.to_json(), message.chat_id)

    def tap(self, message: Message, label: str) -> Tap:
        """Taps a callback button. For a link, `follow(message.button(label).url)`."""
        with self.cloud.monitor:
            if (data := message.button(label).data) is None:
                raise ValueError(f"{label!r} is a link or a Share button: follow its url, or ask inline")
            return self.tap_data(message, data)

    def tap_data(self, message: Message, data: str) -> Tap:
        """Sends any data, as an app with an old copy of the message would, or a forger."""
        if message.receiver not in (None, self):
            raise ValueError(f"Only {message.receiver} sees that message, and {self} cannot tap under it")
        cloud = self.cloud
        with cloud.monitor:
            self.seen = True
            tap = Tap(str(next(cloud.ids)), data, cloud.now(), self.id, message.chat_id)
            cloud.taps[tap.id] = tap
            query = {
                "id": tap.id,
                "from": self.to_json(),
                **_under(message),
                "chat_instance": message.chat_instance,
                "data": data,
            }
            tap.update = cloud.updates.add("callback_query", query, self.id)
            return tap

    def ask_inline(self, chat: Chat, query: str = "") -> InlineQuery:
        """Types the bot's name and a query in a chat's composer."""
        cloud = self.cloud
        if not cloud.supports_inline:
            raise ValueError("The bot's inline mode is off")
        self._check_may_post(chat)
        with cloud.monitor:
            asked = InlineQuery(str(next(cloud.ids)), query[:MAX_QUERY], cloud.now(), self.id, chat.id)
            cloud.inline_queries[asked.id] = asked
            if earlier := cloud.inline_cache.find(asked):
                asked.copy_answer(earlier)
                return asked
            self.seen = True
            body = {
                "id": asked.id,
                "from": self.to_json(),
                "query": asked.text,
                "offset": "",
                "chat_type": "sender" if chat is self.chat else chat.to_json()["type"],
            }
            asked.update = cloud.updates.add("inline_query", body, self.id)
            return asked

    def post_inline(self, query: InlineQuery, index: int = 0) -> Message:
        """Picks one of the results, which becomes their own message "via" the bot.

        If the bot is in that chat it gets the message, with `via_bot`, whatever its privacy mode.
        """
        if query.user_id != self.id:
            raise ValueError(f"That query is not {self}'s")
        with self.cloud.monitor:
            chat, content = self._directory[query.chat_id], query.results[index].content
            inline_id = f"inline{next(self.cloud.ids)}"
            message = self._post(chat, content, None, {}, {"via_bot": self.cloud.bot_json()})
            message.inline_id, chat.inline[inline_id] = inline_id, message
            self._deliver(chat, message)
            return message

    def start(self, payload: str = "") -> Message:
        """Presses START in the private chat."""
        return self.tell_bot(f"/start {payload}")

    def follow(self, url: str, group: Group | None = None) -> Message:
        """Opens a link to the bot and presses START. For a `startgroup` link, picks `group`."""
        if not (link := read_link(url, self.cloud.username)):
            raise ValueError(f"Not a link to the bot: {url!r}")
        kind, payload = link
        if kind != "startgroup":
            return self.start(payload)
        if not group:
            raise ValueError("A startgroup link needs a group")
        with self.cloud.monitor:
            if not group.has_bot:
                group.add_bot(self)
            return self.say(group, f"/start@{self.cloud.username} {payload}")

    def pin(self, chat: Chat, message: Message) -> Message:
        with self.cloud.monitor:
            return chat.notice(self, message.topic, pinned_message=message.to_json(with_reply=False))

    def set_auto_delete(self, chat: Chat, seconds: int = 86_400) -> Message:
        """Only the notice: nothing gets deleted."""
        with self.cloud.monitor:
            return chat.notice(self, message_auto_delete_timer_changed={"message_auto_delete_time": seconds})

    def allow_writing(self) -> Message:
        """Lets the bot write to them without pressing START."""
        with self.cloud.monitor:
            self.started = True
            return self.chat.notice(self, write_access_allowed={"from_request": True})

    def block_bot(self, *, tell_bot: bool = True) -> None:
        with self.cloud.monitor:
            self.blocked = True
            if tell_bot:
                self.chat.tell_membership(self, MEMBER, BLOCKED)

    def unblock_bot(self) -> None:
        with self.cloud.monitor:
            self.blocked = False
            self.chat.tell_membership(self, BLOCKED, MEMBER)

    def restart_app(self) -> None:
        """Their ephemeral messages vanish, and the ids get used again. Nothing tells the bot."""
        with self.cloud.monitor:
            for chat in self._directory.values():
                if isinstance(chat, Group):
                    chat.forget_ephemeral(self)

    def delete_account(self) -> None:
        """Nothing tells the bot."""
        with self.cloud.monitor:
            self.deleted = True

    def _send(
        self, chat: Chat, text: str, attachment: Attachment | None, how: How, **fields: object
    ) -> Message:
        with self.cloud.monitor:
            message = self._post(chat, _typed(text, how.get("monospace", False)), attachment, how, fields)
            self._deliver(chat, message)
            return message

    def _post(
        self, chat: Chat, content: Content, attachment: Attachment | None, how: How, fields: Json
    ) -> Message:
        self._check_may_post(chat)
        reply_to, disguise = how.get("reply_to"), self._disguise(chat, how)
        if chat is self.chat:
            if self.blocked:
                self.unblock_bot()
            self.started = True
        return chat.post(
            self,
            content,
            topic=how.get("topic") or (reply_to.topic if reply_to else None),
            reply_to=reply_to,
            attachment=attachment,
            fields=disguise | fields,
        )

    def _deliver(self, chat: Chat, message: Message) -> None:
        if chat.bot_hears(message):
            self.seen |= "sender_chat" not in message.envelope
            chat.tell_bot(message)

    def _check_may_post(self, chat: Chat) -> None:
        if not chat.may_post(self):
            why = "is no longer in" if isinstance(chat, Group) else "cannot post in"
            raise ValueError(f"{self} {why} {chat}")

    def _disguise(self, chat: Chat, how: How) -> Json:
        if how.get("disguise") == "channel":
            return {"from": CHANNEL_USER, "sender_chat": CHANNEL}
        if how.get("disguise") or (isinstance(chat, Group) and self in chat.anonymous):
            if not isinstance(chat, Group) or self not in chat.admins:
                raise ValueError(f"Only an admin can write as the group, and {self} is none in {chat}")
            return {"from": ANONYMOUS_ADMIN, "sender_chat": chat.to_json()}
        return {}


def _under(message: Message) -> Json:
    """What a tap tells of the message that it was under."""
    if message.inline_id:
        return {"inline_message_id": message.inline_id}
    if message.inaccessible or message.deleted:
        return {"message": {**message.ids(), "chat": message.envelope["chat"], "date": 0}}
    return {"message": message.to_json()}


def _typed(text: str, monospace: bool | str = False) -> Content:
    text = text.strip()
    code: tuple[Entity, ...] = ()
    if text and monospace:
        piece = text if monospace is True else monospace
        code = (Entity("code", start := text.index(piece), start + len(piece)),)
    return Content(text, with_automatic(text, code), html=text)
