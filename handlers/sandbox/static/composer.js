// The box under a chat: text, the message that it replies to, and a file.
import { InlineResults } from "./inline.js";
import { readFile } from "./server.js";

// A touch keyboard has no Shift+Enter, so there Enter starts a line and only the button sends.
const TOUCH = matchMedia("(pointer: coarse)");
const MOST_ROWS = 5;

export class Composer {
  constructor(chat, form) {
    this.chat = chat;
    this.form = form;
    this.box = form.querySelector("textarea");
    this.picker = form.querySelector("[type=file]");
    this.replyBar = form.querySelector(".reply");
    this.fileBar = form.querySelector(".file");
    this.inline = new InlineResults(this, form.querySelector(".inline"));

    form.onsubmit = (event) => {
      event.preventDefault();
      this.send();
    };
    this.box.onkeydown = (event) => {
      if (event.key === "Escape") this.replyTo(null);
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || TOUCH.matches) return;
      event.preventDefault();
      this.send();
    };
    this.box.oninput = () => this.changed();
    form.querySelector(".attach").onclick = () => this.picker.click();
    this.picker.onchange = () => this.attach(this.picker.files[0]);
    this.replyBar.onclick = () => this.replyTo(null);
    this.fileBar.onclick = () => this.attach(null);
  }

  fill(text, focus = false) {
    this.box.value = text;
    this.changed();
    if (focus) this.box.focus({ preventScroll: true });
  }

  changed() {
    this.inline.follow(this.box.value);
    // For browsers without `field-sizing`.
    this.box.rows = Math.min(this.box.value.split("\n").length, MOST_ROWS);
  }

  replyTo(view, focus = false) {
    this.reply = view?.message.id;
    this.replyBar.hidden = !view;
    this.replyBar.textContent = `Reply to: ${view?.message.summary}`;
    if (focus) this.box.focus();
  }

  attach(file) {
    this.file = file;
    this.picker.value = "";
    this.fileBar.hidden = !file;
    this.fileBar.textContent = `File: ${file?.name}`;
    if (file) this.box.focus();
  }

  async send() {
    const { file, reply } = this;
    const text = this.box.value.trim();
    if (!text && !file) return;
    this.fill("");
    this.replyTo(null);
    this.attach(null);
    this.chat.scroller.toEnd();
    const content = file && (await readFile(file).catch(() => null));
    if (file && !content) return this.chat.toast(`Could not read ${file.name}.`, true);
    await this.chat.act({ do: "say", text, reply_to: reply, file: content });
  }
}
