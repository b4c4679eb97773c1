// Keeps a chat at its newest message, unless the reader has scrolled up.
// The list is laid out from the bottom, so its end is at 0 and the rest is negative.
const MARGIN = 8;
const NEAR_THE_END = 24;

export class Scroller {
  constructor(node, button) {
    this.node = node;
    button.onclick = () => this.toEnd();
    node.onscroll = () => (button.hidden = this.atEnd);
    for (const gesture of ["wheel", "touchmove"]) {
      node.addEventListener(gesture, () => (this.ledTo = null), { passive: true });
    }
  }

  get atEnd() {
    return this.node.scrollTop > -NEAR_THE_END;
  }

  // Call it before a message comes or goes. The browser follows only from the very last pixel.
  holdOn() {
    if (this.atEnd) this.toEnd();
  }

  toEnd() {
    this.ledTo = null;
    this.node.scrollTop = 0;
  }

  // Its buttons go at the bottom edge, so they show even if the message is taller than the screen.
  leadTo(message) {
    this.toEnd();
    const offset = message.getBoundingClientRect().bottom - this.node.getBoundingClientRect().bottom + MARGIN;
    if (offset >= -MARGIN) return;
    this.node.scrollTop = offset;
    this.ledTo = message;
  }

  // If it was the page that scrolled up, and not the reader, it goes back once that message has served.
  release(message = this.ledTo) {
    if (message && message === this.ledTo) this.toEnd();
  }
}
