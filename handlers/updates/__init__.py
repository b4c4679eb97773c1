"""An update becomes a request, and a request becomes moves and replies. Nothing here calls Telegram."""
