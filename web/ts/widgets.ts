// The one script that a docs page loads. It defines the elements, and fetches the rest when one is first seen.

const VIEWS = ["layout", "root-signature", "container", "playground"];
const site = new URL(".", import.meta.url);

const inView = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && void (target as Widget).start()),
  { rootMargin: "200px" },
);

class Widget extends HTMLElement {
  /** The style sheet follows `theme` by itself. */
  static observedAttributes = ["src", "flags", "kind", "editable", "no-source", "height"];
  /** Settles with the function that removes the view. */
  private running?: Promise<() => void>;
  /** Settles when the view before has gone, so that two never share the shadow root. */
  private stopped: Promise<unknown> = Promise.resolve();

  connectedCallback(): void {
    inView.observe(this);
  }

  disconnectedCallback(): void {
    inView.unobserve(this);
    // An element that is only being moved keeps its view, and the reader's edits.
    queueMicrotask(() => this.isConnected || this.stop());
  }

  attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
    if (!this.running || before === after) return;
    this.stop();
    inView.observe(this);
  }

  start(): void {
    inView.unobserve(this);
    this.running ??= this.stopped.then(() => import("./widgets/start")).then(({ start }) => start(this, site));
  }

  private stop(): void {
    if (this.running) this.stopped = Promise.allSettled([this.running.then((remove) => remove())]);
    this.running = undefined;
  }
}

for (const view of VIEWS) {
  if (!customElements.get(`dxlens-${view}`)) customElements.define(`dxlens-${view}`, class extends Widget {});
}
