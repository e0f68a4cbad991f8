// The tag that sites paste. Its address and its attributes are public; the modules that it loads are not.
(() => {
  const tag = document.currentScript;
  const beside = (name) => new URL(name, tag.src).href;

  async function start() {
    const [{ Chat }, { Panel }, { SiteStorage }, { WORDS }, css] = await Promise.all([
      ...["chat.js", "panel.js", "storage.js", "words.js"].map((name) => import(beside(name))),
      // Fetched, because a constructed stylesheet needs no entry in the site's style-src.
      fetch(beside("widget.css"), { credentials: "omit" }).then((answer) => (answer.ok ? answer.text() : Promise.reject(answer))),
      document.body ?? new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve)),
    ]);
    const site = encodeURIComponent(tag.dataset.site ?? "unnamed");
    const chat = new Chat(beside(`/widget/${site}/`), new SiteStorage("localStorage", site));
    const panel = new Panel(chat, new SiteStorage("sessionStorage", site), WORDS, css);
    let followed;
    const watcher = new MutationObserver(() => chat.identify(followed.dataset.identity ?? ""));
    return (newest) => {
      followed = newest;
      watcher.disconnect();
      watcher.observe(followed, { attributeFilter: ["data-identity"] });
      chat.identify(followed.dataset.identity ?? "");
      panel.attach();
    };
  }

  // A page that runs the tag again, as single-page sites do, keeps its one chat, which follows the new tag.
  (window[Symbol.for("warrant")] ??= start()).then(
    (follow) => follow(tag),
    (error) => console.warn("Warrant: the chat could not be loaded.", error),
  );
})();
