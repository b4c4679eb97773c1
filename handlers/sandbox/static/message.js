// One message: its bubble and its buttons.
import { element, tint } from "./dom.js";

const TAGS = {
  bold: "b",
  italic: "i",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};
// What tapping each kind does, given the entity's text and address.
const TAPS = {
  bot_command: (chat, text) => chat.act({ do: "say", text }),
  text_link: (chat, _, url) => chat.act({ do: "open", url }),
  url: (chat, text) => chat.act({ do: "open", url: /^\w+:\/\//.test(text) ? text : `https://${text}` }),
  mention: (chat, text) => chat.act({ do: "open", url: `https://t.me/${text.slice(1)}` }),
  email: (chat, text) => chat.act({ do: "open", url: `mailto:${text}` }),
  hashtag: search,
  cashtag: search,
};
const CLOCK = new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

export class MessageView {
  constructor(chat) {
    this.chat = chat;
    this.bubble = element("div", { className: "bubble" });
    this.keyboard = element("div", { className: "keyboard" });
    this.node = element("li", { className: "message" }, this.bubble, this.keyboard);
  }

  show(message, author) {
    // Buttons that have not changed stay as they are, or an edit could swallow a click.
    if (JSON.stringify(message.buttons) !== JSON.stringify(this.message?.buttons)) {
      const row = (buttons) => element("div", {}, ...buttons.map((button) => this.button(button)));
      this.keyboard.replaceChildren(...message.buttons.map(row));
    }
    this.message = message;
    const text = element("div", { className: "text", dir: "auto" }, ...message.text.map((n) => this.rich(n)));
    const time = `${message.edited ? "edited " : ""}${CLOCK.format(message.at * 1000)}`;
    const parts = [
      tint(element("div", { className: "author" }, author.name), author.seat),
      message.quote && element("div", { className: "quote" }, message.quote),
      message.file && attachment(message.file),
      text,
      element(
        "footer",
        {},
        element("button", { onclick: () => this.chat.composer.replyTo(this, true) }, "Reply"),
        element("time", {}, time),
      ),
    ];
    this.bubble.replaceChildren(...parts.filter(Boolean));
    this.node.classList.toggle("from-bot", message.sender === null);
  }

  button({ label, data, url }) {
    const node = element("button", { className: url ? "link" : "" }, label);
    if (data) node.dataset.data = data;
    node.onclick = async () => {
      node.classList.add("busy");
      await this.chat.act(url ? { do: "open", url } : { do: "tap", message: this.message.id, data });
      node.classList.remove("busy");
    };
    return node;
  }

  rich(part) {
    if (typeof part === "string") return part;
    const children = part.children.map((child) => this.rich(child));
    const node = element(TAGS[part.kind] ?? "span", { className: part.kind }, ...children);
    if (TAPS[part.kind]) {
      Object.assign(node, { role: "link", tabIndex: 0 });
      node.onclick = () => TAPS[part.kind](this.chat, node.textContent, part.url);
      node.onkeydown = (event) => event.key === "Enter" && node.click();
    }
    if (["spoiler", "expandable_blockquote"].includes(part.kind)) node.onclick = () => node.classList.toggle("open");
    return node;
  }
}

function search(chat, text) {
  chat.toast(`Telegram would search for ${text}.`);
}

function attachment({ id, kind, name, size }) {
  const href = `/files/${id}`;
  if (kind === "photo") {
    return element("a", { className: "photo", href, target: "_blank" }, element("img", { src: href, alt: name }));
  }
  const weight = size < 1000 ? `${size} B` : `${Math.round(size / 1000)} KB`;
  return element("a", { className: "document", href, download: name }, name, element("small", {}, weight));
}
