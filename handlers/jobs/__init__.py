"""Work that needs Telegram's answer, or takes many steps. It waits in the outbox, and the courier runs it."""
