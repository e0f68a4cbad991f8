// One site's corner of the page's own storage. Where the browser refuses storage, memory stands in.
export class Shelf {
  #prefix;
  #storage;

  constructor(kind, site) {
    this.#prefix = `warrant:${site}:`;
    try {
      this.#storage = window[kind] ?? {};
    } catch {
      this.#storage = {};
    }
  }

  get(name) {
    return JSON.parse(this.#storage[this.#prefix + name] ?? "null");
  }

  set(name, value) {
    try {
      this.#storage[this.#prefix + name] = JSON.stringify(value);
    } catch {
      // It is full. What it holds moves to memory.
      this.#storage = { ...this.#storage, [this.#prefix + name]: JSON.stringify(value) };
    }
  }

  remove(name) {
    delete this.#storage[this.#prefix + name];
  }

  all(start) {
    const names = Object.keys(this.#storage).filter((name) => name.startsWith(this.#prefix + start));
    return names.map((name) => this.get(name.slice(this.#prefix.length))).filter(Boolean);
  }

  // Told when another tab changes it.
  watch(listener) {
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(this.#prefix)) && listener());
  }
}
