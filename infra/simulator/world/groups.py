"""A group, and what its admins can do to it."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from infra.simulator.world.chats import Chat
from infra.simulator.world.cloud import Cloud
from infra.simulator.world.content import Content
from infra.simulator.world.links import SUPERGROUP_IDS
from infra.simulator.world.messages import Message
from infra.simulator.world.statuses import status_json
from infra.simulator.world.users import User
from infra.simulator.world.wire import Json

FileKind = Literal["photo", "document"]
UpgradeUpdate = Literal["old", "new", "added"]
"""The notice in the old chat, the notice in the new, and the `my_chat_member` that adds the bot there."""
OldChatError = Literal["deleted", "PEER_ID_INVALID"]

UPGRADE_UPDATES: tuple[UpgradeUpdate, ...] = ("old", "new", "added")
UPGRADE_ORDERS = list(itertools.permutations(UPGRADE_UPDATES))


class Group(Chat):
    def __init__(
        self,
        cloud: Cloud,
        directory: dict[int, Chat],
        title: str,
        owner: User,
        *,
        supergroup: bool,
        forum: bool,
    ) -> None:
        self.supergroup = supergroup or forum
        super().__init__(cloud, (SUPERGROUP_IDS if self.supergroup else 0) - next(cloud.ids))
        self._directory = directory
        """Every chat by its id. An upgrade enters a second id there."""
        self.title = title
        self.forum = forum
        self.owner = owner
        self.admins = [owner]
        self.members = [owner]
        self.gone: dict[User, Literal["left", "kicked"]] = {}
        self.anonymous: set[User] = set()
        self.unlisted: set[User] = set()
        """The anonymous admins whom `getChatAdministrators` leaves out."""
        self.forbidden: set[FileKind] = set()
        self.bot_status = "left"
        self.old_id: int | None = None
        self.old_chat_error: OldChatError | None = None
        """What the old chat answers while an upgrade's updates are held back."""
        self._held: list[Callable[[], None]] = []
        self.topic_is_open: dict[int, bool] = {}
        self._message_ids = itertools.count(1)
        self.refuses_ephemeral = False
        self._ephemeral: dict[Message, int] = {}
        """Each one delivered, and how long `history` was by then."""
        self._ephemeral_ids: Counter[User] = Counter()

    @property
    def ephemeral(self) -> list[Message]:
        """Every ephemeral message ever delivered. One that has vanished counts as deleted."""
        return list(self._ephemeral)

    def ephemeral_for(self, person: User) -> list[Message]:
        """The ephemeral messages that they see now, oldest first."""
        return [message for message in self._ephemeral if message.receiver is person and not message.deleted]

    def seen_by(self, person: User) -> list[Message]:
        """The public messages and their own ephemeral ones, in the order of posting."""
        # The clock may stand still, so the history gives the order. In a tie, the ephemeral one came first.
        place = {message: index for index, message in enumerate(self.history)} | self._ephemeral
        return sorted([*self.ephemeral_for(person), *self.messages], key=place.__getitem__)

    def post_ephemeral(self, message: Message, receiver: User, *, lost: bool = False) -> None:
        """Shows a composed message to one member. A lost one uses up an id all the same."""
        self._ephemeral_ids[receiver] += 1
        message.receiver, message.ephemeral_id = receiver, self._ephemeral_ids[receiver]
        if not lost:
            self._ephemeral[message] = len(self.history)

    def forget_ephemeral(self, person: User) -> None:
        """Their ephemeral messages vanish, and their ids start again."""
        for message in self.ephemeral_for(person):
            message.deleted = True
        del self._ephemeral_ids[person]

    def add(self, person: User) -> None:
        with self.cloud.monitor:
            self.members.append(person)
            self.gone.pop(person, None)
            self.notice(person, new_chat_members=[person.to_json()])

    def remove(self, person: User, *, tell_bot: bool = True, ban: bool = False) -> None:
        """They leave, or with `ban` the owner throws them out. Their private chat is as it was."""
        with self.cloud.monitor:
            self.members.remove(person)
            self.demote(person)
            self.gone[person] = "kicked" if ban else "left"
            if tell_bot:
                self.notice(self.owner if ban else person, left_chat_member=person.to_json())

    def promote(self, person: User) -> None:
        """Nothing tells the bot of a change of admins."""
        with self.cloud.monitor:
            self.demote(person)
            self.admins.append(person)

    def demote(self, person: User) -> None:
        with self.cloud.monitor:
            self.admins = [admin for admin in self.admins if admin is not person]
            self.anonymous.discard(person)
            self.unlisted.discard(person)

    def make_anonymous(self, person: User, *, listed: bool = False) -> None:
        """Makes them an admin who writes as the group. Their taps still carry their own name."""
        with self.cloud.monitor:
            self.promote(person)
            self.anonymous.add(person)
            if not listed:
                self.unlisted.add(person)

    def status_of(self, person: User) -> str:
        if person in self.admins:
            return "creator" if person is self.owner else "administrator"
        return "member" if person in self.members else self.gone.get(person, "left")

    def forbid(self, *kinds: FileKind) -> None:
        """These kinds, and no others, are now for admins only. Nothing tells the bot."""
        with self.cloud.monitor:
            self.forbidden = set(kinds)

    def add_bot(self, by: User | None = None) -> None:
        with self.cloud.monitor:
            self._set_bot("member", by)
            self.notice(by or self.owner, new_chat_members=[self.cloud.bot_json()])

    def kick_bot(self, *, tell_bot: bool = True) -> None:
        self._set_bot("kicked", tell_bot=tell_bot)

    def mute_bot(self, *, tell_bot: bool = True) -> None:
        self._set_bot("restricted", tell_bot=tell_bot)

    def unmute_bot(self, *, tell_bot: bool = True) -> None:
        self._set_bot("member", tell_bot=tell_bot)

    def promote_bot(self) -> None:
        """An admin bot hears everything, whatever its privacy mode."""
        self._set_bot("administrator")

    def rename(self, title: str) -> None:
        with self.cloud.monitor:
            self.title = title
            self.notice(self.owner, new_chat_title=title)

    def add_topic(self, name: str) -> int:
        if not self.forum:
            raise ValueError("Only a group made with forum=True has topics")
        with self.cloud.monitor:
            notice = self.post(self.owner, Content(), fields={"is_topic_message": True})
            notice.envelope["message_thread_id"] = notice.topic = notice.id
            notice.envelope["forum_topic_created"] = {"name": name, "icon_color": 0x6FB9F0}
            self.topic_is_open[notice.id] = True
            if self.has_bot:
                self.tell_bot(notice)
            return notice.id

    def close_topic(self, topic: int) -> None:
        with self.cloud.monitor:
            self.topic_is_open[topic] = False
            self.notice(self.owner, topic, forum_topic_closed={})

    def reopen_topic(self, topic: int) -> None:
        with self.cloud.monitor:
            self.topic_is_open[topic] = True
            self.notice(self.owner, topic, forum_topic_reopened={})

    def delete_topic(self, topic: int) -> None:
        with self.cloud.monitor:
            del self.topic_is_open[topic]
            for message in [*self.history, *self._ephemeral]:
                message.deleted |= message.topic == topic

    def upgrade(
        self,
        order: Sequence[UpgradeUpdate] = UPGRADE_UPDATES,
        *,
        new_chat_first: bool = False,
        hold: OldChatError | None = None,
    ) -> None:
        """Makes it a supergroup. This object takes the new id, and its old messages keep the old one.

        The bot gets the updates in `order`, which `new_chat_first` reverses. One that is left out is lost.
        With `hold` they wait for `release_upgrade`, and the new chat's messages wait behind them.
        """
        if self.supergroup:
            raise ValueError("It is a supergroup already")
        with self.cloud.monitor:
            new_id = SUPERGROUP_IDS - next(self.cloud.ids)
            old = self.post(self.owner, Content(), fields={"migrate_to_chat_id": new_id})
            self.old_id, self.id, self.supergroup = self.id, new_id, True
            self._directory[new_id] = self
            for receiver in list(self._ephemeral_ids):
                self.forget_ephemeral(receiver)
            new = self.post(self.owner, Content(), fields={"migrate_from_chat_id": self.old_id})
            statuses = status_json("left"), status_json(self.bot_status)
            updates: dict[UpgradeUpdate, Callable[[], None]] = {
                "old": partial(self.tell_bot, old),
                "new": partial(self.tell_bot, new),
                "added": partial(self.tell_membership, self.owner, *statuses, new.at),
            }
            if self.has_bot:
                self._held = [updates[name] for name in (reversed(order) if new_chat_first else order)]
            self.old_chat_error = hold
            if not hold:
                self.release_upgrade()

    def release_upgrade(self) -> None:
        with self.cloud.monitor:
            held, self._held, self.old_chat_error = self._held, [], None
            for tell in held:
                tell()

    def tell_bot(self, message: Message) -> None:
        if self.old_chat_error:
            self._held.append(partial(self.tell_bot, message))
        else:
            super().tell_bot(message)

    @property
    def has_bot(self) -> bool:
        return self.bot_status not in ("left", "kicked")

    def may_post(self, user: User) -> bool:
        return user in self.members or user not in self.gone

    def to_json(self) -> Json:
        body = {"id": self.id, "title": self.title, "type": "supergroup" if self.supergroup else "group"}
        return body | {"is_forum": True} if self.forum else body

    def next_message_id(self) -> int:
        return next(self._message_ids) if self.supergroup else super().next_message_id()

    def thread(self, topic: int | None, reply_to: Message | None) -> Json:
        if topic:
            return {"message_thread_id": topic, "is_topic_message": True}
        if reply_to:
            return {"message_thread_id": reply_to.envelope.get("message_thread_id", reply_to.id)}
        return {}

    def bot_hears(self, message: Message) -> bool:
        if not self.has_bot or (message.sender and message.sender.is_bot):
            return False
        if not self.cloud.privacy or self.bot_status == "administrator":
            return True
        if message.inline_id or (message.reply_to and message.reply_to.from_bot):
            return True
        command, _, addressee = message.command.partition("@")
        if addressee:
            return addressee.lower() == self.cloud.username.lower()
        return bool(command) and self._gets_bare_commands()

    def _gets_bare_commands(self) -> bool:
        ours = self.last_bot == self.cloud.bot_id if self.last_bot else not self.cloud.must_post_first
        return ours and self.cloud.bare_commands

    def _set_bot(self, status: str, by: User | None = None, *, tell_bot: bool = True) -> None:
        with self.cloud.monitor:
            old, self.bot_status = self.bot_status, status
            if tell_bot:
                self.tell_membership(by or self.owner, status_json(old), status_json(status))

    def __repr__(self) -> str:
        return f"the group {self.title!r}"
