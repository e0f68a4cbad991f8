// The widget's conversation state. One loop makes every call, so messages are sent in order.
const SECOND = 1000;
const MINUTE = 60 * SECOND;
// An older unsent message needs a manual retry, because the customer may no longer mean it.
const AUTO_SEND_WITHIN = 10 * MINUTE;
const CALL_TIMEOUT = 15 * SECOND;

const random = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

// Unchecked, and used only to clear the screen at once when the customer changes, even offline.
function claimedIdentity(token) {
  try {
    return JSON.stringify(JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).identity);
  } catch {
    return token;
  }
}

export class Chat extends EventTarget {
  site = null; // title, language and longest, once a session is open
  messages = [];
  working = false;
  loaded = false; // whether `messages` has caught up since they were last cleared
  problem = ""; // or "offline", "wait", or "locked" until the page says again who is signed in
  wasEnded = false; // Warrant ended the open chat, and the customer has not written since
  watched = false; // set by the panel while the transcript is in view

  #address;
  #storage;
  #token = null;
  #tokenIsNew = false;
  #session = null;
  #customer = null; // "" for a visitor who is not signed in
  #thread = random();
  #calls = new AbortController();
  #reported = 0; // how far the server knows that the customer has read
  #failures = 0;
  #sendAfter = 0;
  #lastActivityAt = 0;
  #refreshWanted = false;
  #wake = () => {};

  constructor(address, storage) {
    super();
    this.#address = address;
    this.#storage = storage;
    storage.watch(() => this.refresh());
    for (const event of ["online", "pageshow"]) addEventListener(event, () => this.refresh());
    this.#run();
  }

  get isReady() {
    return this.#customer !== null;
  }

  // Each has its own storage key, so that two tabs cannot overwrite each other's.
  get unsent() {
    if (!this.isReady) return [];
    const items = this.#storage.all(this.#customerKey("unsent:")).sort((one, other) => one.at - other.at);
    const thread = this.#wantedThread;
    const isHeld = (item) => item.refused || item.thread !== thread || Date.now() - item.at > AUTO_SEND_WITHIN;
    return items.filter((item) => !item.accepted || item.thread === thread).map((item) => ({ ...item, held: !item.accepted && isHeld(item) }));
  }

  get unread() {
    const read = this.#read;
    return this.messages.filter((message) => message.role !== "customer" && message.number > read).length;
  }

  identify(token) {
    if (token === this.#token) return;
    if (this.#token !== null && claimedIdentity(token) !== claimedIdentity(this.#token)) this.#leave();
    if (!token) this.#storage.remove("customer");
    this.#calls.abort();
    [this.#token, this.#tokenIsNew, this.problem] = [token, true, ""];
    this.refresh();
  }

  say(text, key = random(), choice = null) {
    const thread = this.#wantedThread;
    const at = Math.max(Date.now(), ...this.unsent.map((item) => item.at + 1));
    this.#storage.set(this.#customerKey("thread"), thread);
    this.#storage.set(this.#customerKey(`unsent:${key}`), { key, text, choice, thread, at, seen: thread === this.#thread ? this.#read : 0 });
    [this.#lastActivityAt, this.wasEnded] = [Date.now(), false];
    this.refresh();
  }

  press({ id, label }) {
    this.markRead();
    this.say(label, random(), id);
  }

  // Resolves to whether it was stored. It is not an input, so it need not wait its turn in the loop.
  async rate(number, rating) {
    const request = { method: "POST", body: JSON.stringify({ session: this.#session, number, rating }), credentials: "omit", signal: AbortSignal.timeout(CALL_TIMEOUT) };
    return fetch(`${this.#address}rate/`, request).then((answer) => answer.ok, () => false);
  }

  discard(key) {
    this.#storage.remove(this.#customerKey(`unsent:${key}`));
    this.#emit("change");
  }

  markRead() {
    const number = this.messages.at(-1)?.number ?? 0;
    if (number > this.#read) this.#storage.set(this.#customerKey("read"), { thread: this.#thread, number });
  }

  startNewChat() {
    for (const { key } of this.unsent) this.discard(key);
    this.#storage.set(this.#customerKey("thread"), random());
    this.refresh();
  }

  refresh() {
    // Another tab has signed out, or signed someone else in.
    if (this.#customer && this.#storage.get("customer") !== this.#customer) this.#lock();
    if (this.#wantedThread !== this.#thread) this.#clear();
    this.#refreshWanted = true;
    this.#wake();
    this.#emit("change");
  }

  #customerKey(name) {
    return `${this.#customer}:${name}`;
  }

  get #wantedThread() {
    return this.#storage.get(this.#customerKey("thread")) ?? this.#thread;
  }

  get #read() {
    const read = this.#storage.get(this.#customerKey("read"));
    return read?.thread === this.#thread ? read.number : 0;
  }

  get #outgoing() {
    return this.unsent.filter((item) => !item.accepted && !item.held);
  }

  #emit(what) {
    this.dispatchEvent(new Event(what));
  }

  #clear() {
    this.#calls.abort();
    [this.messages, this.working, this.loaded, this.#reported] = [[], false, false, 0];
  }

  #leave() {
    this.#clear();
    [this.#session, this.#customer, this.#thread, this.wasEnded] = [null, null, random(), false];
    this.#emit("leave");
  }

  #lock() {
    this.#leave();
    this.problem = "locked";
  }

  async #run() {
    for (;;) {
      this.#refreshWanted = false;
      const pause = await this.#step().catch((error) => this.#recover(error));
      this.#emit("change");
      if (this.#refreshWanted || !pause) continue;
      await new Promise((resolve) => {
        const timer = pause < Infinity && setTimeout(resolve, pause);
        this.#wake = () => resolve(clearTimeout(timer));
      });
    }
  }

  // Makes the most urgent call, and returns how long to pause.
  async #step() {
    if (this.#token === null || this.problem === "locked") return Infinity;
    if (this.#tokenIsNew || !this.#session) return this.#open({ identity: this.#token });
    if (this.#wantedThread !== this.#thread) return this.#open({ session: this.#session });
    const [next] = this.#outgoing;
    if (next && Date.now() >= this.#sendAfter) return this.#send(next);
    if (this.messages.length || this.#storage.get(this.#customerKey("thread"))) return this.#poll();
    // Do not poll for a visitor who has never written.
    this.loaded = true;
    return Infinity;
  }

  async #open(proof) {
    const thread = this.#wantedThread;
    const { session, customer, ...site } = await this.#call("session", { ...proof, thread }).catch((error) => {
      if (error.code !== "identity" || this.#customer) throw error;
      // If the site's token is invalid, let the customer chat anonymously.
      console.warn(`Warrant: ${error.detail}`);
      return this.#call("session", { thread });
    });
    if (thread !== this.#thread || customer !== this.#customer) this.#clear();
    if (customer && proof.identity) this.#storage.set("customer", customer);
    [this.#session, this.#customer, this.#thread, this.site, this.#tokenIsNew] = [session, customer, thread, site, false];
    return 0;
  }

  async #send({ held, ...item }) {
    const name = this.#customerKey(`unsent:${item.key}`);
    let result = { accepted: true };
    try {
      await this.#call("send", { session: this.#session, key: item.key, text: item.text, choice: item.choice, seen: item.seen });
    } catch (error) {
      if (error.code === "wait") {
        [this.#sendAfter, this.problem] = [Date.now() + error.wait, "wait"];
        return SECOND;
      }
      if (error.status !== 400) throw error;
      result = { refused: true };
    }
    if (this.#storage.get(name)) this.#storage.set(name, { ...item, ...result });
    this.#lastActivityAt = Date.now();
    return 0;
  }

  async #poll() {
    const unsent = this.unsent.map((item) => item.key);
    // An unsent yes must not confirm something that arrived after it was written.
    const seen = Math.min(this.#read, ...this.#outgoing.map((item) => item.seen));
    const update = await this.#call("news", {
      session: this.#session,
      after: this.messages.at(-1)?.number ?? 0,
      seen: seen > this.#reported ? seen : 0,
      unsent: unsent.slice(-100),
    });
    this.#reported = seen;
    // Another tab may have sent one meanwhile, which this answer would show twice.
    if (this.unsent.some((item) => !unsent.includes(item.key))) return 0;
    this.messages = [...this.messages, ...update.messages];
    this.working = update.working;
    for (const { key } of update.messages) if (key) this.#storage.remove(this.#customerKey(`unsent:${key}`));
    if (update.more) return 0;
    if (this.loaded && update.messages.length) this.#lastActivityAt = Date.now();
    this.#emit("change");
    this.loaded = true;
    return this.#pause();
  }

  // Poll quickly just after activity, then back off.
  #pause() {
    const last = this.messages.at(-1);
    if (!last && !this.unsent.length) return Infinity;
    const idleFor = Date.now() - this.#lastActivityAt;
    const isRecent = Math.min(idleFor, Date.now() - Date.parse(last?.at ?? 0)) < 15 * MINUTE;
    const watched = this.watched ? 2 : document.hidden ? 15 : 5;
    return Math.min(Math.max(250, idleFor / 3), watched * (isRecent ? 1 : 4) * SECOND);
  }

  #recover(error) {
    if (error.name === "AbortError") return 0;
    if (error.code === "session" && !this.#tokenIsNew) this.#tokenIsNew = true;
    else if (error.code === "identity") this.#lock();
    else if (error.code === "ended") {
      this.wasEnded = this.messages.length + this.unsent.length > 0;
      this.#storage.set(this.#customerKey("thread"), random());
    } else if (error.code === "site") {
      console.warn(`Warrant: ${error.detail}`);
      this.#lock();
      this.site = null;
    } else {
      // Do not report a single failed call.
      if (++this.#failures > 1) this.problem = "offline";
      const longest = this.watched ? 8 * SECOND : MINUTE;
      return error.wait || Math.min(2 ** this.#failures * 250, longest) * (1 + Math.random() / 2);
    }
    return SECOND / 4;
  }

  async #call(name, body) {
    const calls = (this.#calls = new AbortController());
    const timer = setTimeout(() => calls.abort(new Error("timed out")), CALL_TIMEOUT);
    try {
      const answer = await fetch(`${this.#address}${name}/`, { method: "POST", body: JSON.stringify(body), credentials: "omit", signal: calls.signal });
      const content = await answer.json();
      // A response for the previous customer must not be shown to this one.
      calls.signal.throwIfAborted();
      if (!answer.ok) throw Object.assign(new Error(), content, { status: answer.status, wait: answer.headers.get("Retry-After") * SECOND });
      this.#failures = 0;
      this.problem = Date.now() < this.#sendAfter ? "wait" : "";
      return content;
    } finally {
      clearTimeout(timer);
    }
  }
}
