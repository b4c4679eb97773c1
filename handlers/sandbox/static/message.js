// One message: its bubble and its buttons.
import { element, tint } from "./dom.js";
import { pickChat } from "./share.js";
import { timeOfDay, written } from "./times.js";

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
const FOLDED = ["spoiler", "expandable_blockquote"];

export class MessageView {
  constructor(chat) {
    this.chat = chat;
    this.opened = new Set(); // Which of its folded parts the reader has opened. An edit leaves them so.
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
    Object.assign(this, { message, times: new Map(), folds: 0 });
    const text = element("div", { className: "text", dir: "auto" }, ...message.text.map((n) => this.rich(n)));
    const time = `${message.edited ? "edited " : ""}${timeOfDay(message.at)}`;
    const parts = [
      tint(element("div", { className: "author" }, author.name), author.seat),
      message.via && element("div", { className: "via" }, `via @${this.chat.page.username}`),
      message.quote && this.quote(message.quote),
      message.file && attachment(message.file),
      text,
      element(
        "footer",
        {},
        message.receiver
          ? element("span", { className: "only-you" }, "Only you can see this")
          : element("button", { onclick: () => this.chat.composer.replyTo(this, true) }, "Reply"),
        message.rang && element("span", { className: "rang", role: "img", title: "Sent with a sound" }, "🔔"),
        element("time", {}, time),
      ),
    ];
    this.bubble.replaceChildren(...parts.filter(Boolean));
    this.node.classList.toggle("from-bot", message.sender === null);
    this.node.classList.toggle("ephemeral", Boolean(message.receiver));
  }

  tick(now, language) {
    for (const [node, time] of this.times) {
      const text = written(time, now, language);
      if (node.textContent !== text) node.textContent = text;
    }
  }

  quote({ id, summary }) {
    return element("button", { className: "quote", onclick: () => this.chat.show(id) }, summary);
  }

  button(button) {
    const { label, data, url, style, share } = button;
    const node = element("button", { className: data ? "" : "link" }, label);
    if (style) node.classList.add(style);
    if (data) node.dataset.data = data;
    node.onclick = async () => {
      if (share !== null) return pickChat(this.chat.page, this.chat.viewer, button);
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
    if (part.format) this.times.set(node, part);
    if (FOLDED.includes(part.kind)) this.fold(node, this.folds++);
    return node;
  }

  fold(node, number) {
    node.tabIndex = 0;
    node.classList.toggle("open", this.opened.has(number));
    node.onclick = ({ target }) => {
      if (target.closest("[role=link]")) return;
      if (node.classList.toggle("open")) this.opened.add(number);
      else this.opened.delete(number);
    };
    node.onkeydown = ({ key, target }) => key === "Enter" && target === node && node.click();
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
