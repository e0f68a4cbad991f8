// The conversation as this page knows it. One loop makes every call, so messages go out in order.
const SECOND = 1000;
const MINUTE = 60 * SECOND;
// An older message goes only when the customer asks again: by then they may no longer mean it.
const SENT_UNASKED_WITHIN = 10 * MINUTE;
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
  site = null; // title, language and longest, once the server has let this page in
  messages = [];
  working = false;
  loaded = false; // whether `messages` has caught up since they were last cleared
  trouble = ""; // or "offline", "wait", or "locked" until the page says again who is signed in
  wasEnded = false; // by Warrant, under the eyes of a customer who has not written since
  watched = false; // set by the panel while the transcript is in view

  #address;
  #shelf;
  #token = null;
  #tokenIsNew = false;
  #session = null;
  #customer = null; // "" for a visitor who is not signed in
  #thread = random();
  #calls = new AbortController();
  #reported = 0; // how far the server knows that the customer has read
  #failures = 0;
  #sendAfter = 0;
  #stirredAt = 0;
  #nudged = false;
  #wake = () => {};

  constructor(address, shelf) {
    super();
    this.#address = address;
    this.#shelf = shelf;
    shelf.watch(() => this.nudge());
    for (const event of ["online", "pageshow"]) addEventListener(event, () => this.nudge());
    this.#run();
  }

  get isReady() {
    return this.#customer !== null;
  }

  // Each is a row of its own on the shelf, so that two tabs cannot overwrite each other's.
  get unsent() {
    if (!this.isReady) return [];
    const items = this.#shelf.all(this.#own("unsent:")).sort((one, other) => one.at - other.at);
    const thread = this.#wantedThread;
    const isHeld = (item) => item.refused || item.thread !== thread || Date.now() - item.at > SENT_UNASKED_WITHIN;
    return items.filter((item) => !item.accepted || item.thread === thread).map((item) => ({ ...item, held: !item.accepted && isHeld(item) }));
  }

  get unread() {
    const read = this.#read;
    return this.messages.filter((message) => message.role !== "customer" && message.number > read).length;
  }

  identify(token) {
    if (token === this.#token) return;
    if (this.#token !== null && claimedIdentity(token) !== claimedIdentity(this.#token)) this.#leave();
    if (!token) this.#shelf.remove("customer");
    this.#calls.abort();
    [this.#token, this.#tokenIsNew, this.trouble] = [token, true, ""];
    this.nudge();
  }

  say(text, key = random()) {
    const thread = this.#wantedThread;
    const at = Math.max(Date.now(), ...this.unsent.map((item) => item.at + 1));
    this.#shelf.set(this.#own("thread"), thread);
    this.#shelf.set(this.#own(`unsent:${key}`), { key, text, thread, at, seen: thread === this.#thread ? this.#read : 0 });
    [this.#stirredAt, this.wasEnded] = [Date.now(), false];
    this.nudge();
  }

  discard(key) {
    this.#shelf.remove(this.#own(`unsent:${key}`));
    this.#tell("change");
  }

  markRead() {
    const number = this.messages.at(-1)?.number ?? 0;
    if (number > this.#read) this.#shelf.set(this.#own("read"), { thread: this.#thread, number });
  }

  startAfresh() {
    for (const { key } of this.unsent) this.discard(key);
    this.#shelf.set(this.#own("thread"), random());
    this.nudge();
  }

  nudge() {
    // Another tab has signed out, or signed someone else in.
    if (this.#customer && this.#shelf.get("customer") !== this.#customer) this.#lock();
    if (this.#wantedThread !== this.#thread) this.#clear();
    this.#nudged = true;
    this.#wake();
    this.#tell("change");
  }

  #own(name) {
    return `${this.#customer}:${name}`;
  }

  get #wantedThread() {
    return this.#shelf.get(this.#own("thread")) ?? this.#thread;
  }

  get #read() {
    const read = this.#shelf.get(this.#own("read"));
    return read?.thread === this.#thread ? read.number : 0;
  }

  get #outgoing() {
    return this.unsent.filter((item) => !item.accepted && !item.held);
  }

  #tell(what) {
    this.dispatchEvent(new Event(what));
  }

  #clear() {
    this.#calls.abort();
    [this.messages, this.working, this.loaded, this.#reported] = [[], false, false, 0];
  }

  #leave() {
    this.#clear();
    [this.#session, this.#customer, this.#thread, this.wasEnded] = [null, null, random(), false];
    this.#tell("leave");
  }

  #lock() {
    this.#leave();
    this.trouble = "locked";
  }

  async #run() {
    for (;;) {
      this.#nudged = false;
      const pause = await this.#step().catch((error) => this.#recover(error));
      this.#tell("change");
      if (this.#nudged || !pause) continue;
      await new Promise((resolve) => {
        const timer = pause < Infinity && setTimeout(resolve, pause);
        this.#wake = () => resolve(clearTimeout(timer));
      });
    }
  }

  // Makes the one call that is most needed, and returns how long to pause.
  async #step() {
    if (this.#token === null || this.trouble === "locked") return Infinity;
    if (this.#tokenIsNew || !this.#session) return this.#open({ identity: this.#token });
    if (this.#wantedThread !== this.#thread) return this.#open({ session: this.#session });
    const [next] = this.#outgoing;
    if (next && Date.now() >= this.#sendAfter) return this.#send(next);
    if (this.messages.length || this.#shelf.get(this.#own("thread"))) return this.#ask();
    // A visitor who has never written costs the server nothing further.
    this.loaded = true;
    return Infinity;
  }

  async #open(proof) {
    const thread = this.#wantedThread;
    const { session, customer, ...site } = await this.#call("session", { ...proof, thread }).catch((error) => {
      if (error.code !== "identity" || this.#customer) throw error;
      // The site's mistake should not leave its customer without help.
      console.warn(`Warrant: ${error.detail}`);
      return this.#call("session", { thread });
    });
    if (thread !== this.#thread || customer !== this.#customer) this.#clear();
    if (customer && proof.identity) this.#shelf.set("customer", customer);
    [this.#session, this.#customer, this.#thread, this.site, this.#tokenIsNew] = [session, customer, thread, site, false];
    return 0;
  }

  async #send({ held, ...item }) {
    const name = this.#own(`unsent:${item.key}`);
    let result = { accepted: true };
    try {
      await this.#call("send", { session: this.#session, key: item.key, text: item.text, seen: item.seen });
    } catch (error) {
      if (error.code === "wait") {
        [this.#sendAfter, this.trouble] = [Date.now() + error.wait, "wait"];
        return SECOND;
      }
      if (error.status !== 400) throw error;
      result = { refused: true };
    }
    if (this.#shelf.get(name)) this.#shelf.set(name, { ...item, ...result });
    this.#stirredAt = Date.now();
    return 0;
  }

  async #ask() {
    const unsent = this.unsent.map((item) => item.key);
    // A yes that is still on its way must not come to confirm something that arrived after it was written.
    const seen = Math.min(this.#read, ...this.#outgoing.map((item) => item.seen));
    const news = await this.#call("news", {
      session: this.#session,
      after: this.messages.at(-1)?.number ?? 0,
      seen: seen > this.#reported ? seen : 0,
      unsent: unsent.slice(-100),
    });
    this.#reported = seen;
    // Another tab may have sent one meanwhile, which this answer would show twice.
    if (this.unsent.some((item) => !unsent.includes(item.key))) return 0;
    this.messages = [...this.messages, ...news.messages];
    this.working = news.working;
    for (const { key } of news.messages) if (key) this.#shelf.remove(this.#own(`unsent:${key}`));
    if (news.more) return 0;
    if (this.loaded && news.messages.length) this.#stirredAt = Date.now();
    this.#tell("change");
    this.loaded = true;
    return this.#pause();
  }

  // Asks often just after something happened, and ever less as things go quiet.
  #pause() {
    const last = this.messages.at(-1);
    if (!last && !this.unsent.length) return Infinity;
    const sinceStir = Date.now() - this.#stirredAt;
    const isRecent = Math.min(sinceStir, Date.now() - Date.parse(last?.at ?? 0)) < 15 * MINUTE;
    const watched = this.watched ? 2 : document.hidden ? 15 : 5;
    return Math.min(Math.max(250, sinceStir / 3), watched * (isRecent ? 1 : 4) * SECOND);
  }

  #recover(error) {
    if (error.name === "AbortError") return 0;
    if (error.code === "session" && !this.#tokenIsNew) this.#tokenIsNew = true;
    else if (error.code === "identity") this.#lock();
    else if (error.code === "ended") {
      this.wasEnded = this.messages.length + this.unsent.length > 0;
      this.#shelf.set(this.#own("thread"), random());
    } else if (error.code === "site") {
      console.warn(`Warrant: ${error.detail}`);
      this.#lock();
      this.site = null;
    } else {
      // One lost call is not worth a word.
      if (++this.#failures > 1) this.trouble = "offline";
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
      // An answer that was meant for the customer before must not reach this one's screen.
      calls.signal.throwIfAborted();
      if (!answer.ok) throw Object.assign(new Error(), content, { status: answer.status, wait: answer.headers.get("Retry-After") * SECOND });
      this.#failures = 0;
      this.trouble = Date.now() < this.#sendAfter ? "wait" : "";
      return content;
    } finally {
      clearTimeout(timer);
    }
  }
}
