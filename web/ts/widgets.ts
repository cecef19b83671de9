// The one script that a docs page loads. It defines the elements, and fetches the rest when one is first seen.

const VIEWS = ["layout", "root-signature", "container", "playground"];
const site = new URL(".", import.meta.url);

const inView = new IntersectionObserver(
  (entries) => entries.forEach(({ isIntersecting, target }) => isIntersecting && void (target as Widget).start()),
  { rootMargin: "200px" },
);

class Widget extends HTMLElement {
  static observedAttributes = ["src", "flags", "kind", "editable", "no-source", "theme", "height"];
  /** Settles with the function that removes the view. */
  private running?: Promise<() => void>;

  connectedCallback(): void {
    inView.observe(this);
  }

  disconnectedCallback(): void {
    inView.unobserve(this);
    this.stop();
  }

  attributeChangedCallback(name: string): void {
    // The style sheet follows the theme by itself.
    if (!this.running || name === "theme") return;
    this.stop();
    inView.observe(this);
  }

  start(): void {
    inView.unobserve(this);
    this.running ??= import("./widgets/start").then(({ start }) => start(this, site));
  }

  private stop(): void {
    void this.running?.then((remove) => remove());
    this.running = undefined;
  }
}

for (const view of VIEWS) {
  if (!customElements.get(`dxlens-${view}`)) customElements.define(`dxlens-${view}`, class extends Widget {});
}
