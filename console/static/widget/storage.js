// localStorage or sessionStorage, with keys prefixed by site. Falls back to memory if storage is blocked.
export class SiteStorage {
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
      // Storage is full, so continue with a copy in memory.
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

  // Calls the listener when another tab changes this site's keys.
  watch(listener) {
    addEventListener("storage", ({ key }) => (key === null || key.startsWith(this.#prefix)) && listener());
  }
}
