"""The people's side: people, chats and messages. It knows nothing of `api`.

Each module builds on the ones before it: `users`, `content`, `inline` and `updates` hold the data, `cloud` is
what every chat shares, then come `messages`, `chats`, `groups` and `elsewhere`, and last `people`, who act on
all of them.
"""
