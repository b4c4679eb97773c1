// Marks the tab of the open chat: the one last chosen or used, for as long as it stays in view.
const SETTLE_MS = 80;

export class Tabs {
  constructor(stage) {
    this.chats = [];
    // Scrolling does not bubble, and a smooth scroll passes other chats on its way.
    stage.addEventListener("scroll", () => this.followSoon(), true);
    addEventListener("resize", () => this.open?.node.scrollIntoView({ inline: "nearest", behavior: "instant" }));
  }

  add(chat) {
    this.chats.push(chat);
    chat.node.onpointerdown = () => this.mark(chat);
    chat.node.addEventListener("focusin", () => this.mark(chat));
    if (!this.open) this.mark(chat);
  }

  mark(chat) {
    if (chat === this.open) return;
    this.open?.tab.removeAttribute("aria-current");
    this.open = chat;
    chat.tab.setAttribute("aria-current", "true");
    chat.tab.scrollIntoView({ inline: "nearest", block: "nearest" });
  }

  followSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => inView(this.open) || this.mark(this.chats.findLast(inView) ?? this.open), SETTLE_MS);
  }
}

// Its middle is on the screen, and not behind the edge of what scrolls it.
function inView({ node }) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}
