// The list of messages. Rows are added and never rebuilt, so a selection or a reader's place is kept.
import { icon, iconButton, make } from "./elements.js";

const TIME_SHOWN_AFTER = 10 * 60 * 1000;

export class Transcript {
  #chat;
  #words;
  #announce;
  #refocus;
  #shown = [];
  #unsent = new Map();
  #following = true;
  #top = 0;

  constructor(chat, words, announce, refocus) {
    [this.#chat, this.#words, this.#announce, this.#refocus] = [chat, words, announce, refocus];
    this.welcome = make("div", { class: "welcome" }, icon("chat"), make("strong", {}, words.welcome), make("p", {}, words.invitation));
    this.sent = make("div");
    this.waiting = make("div");
    this.dots = make("div", { class: "dots", role: "img", "aria-label": words.working }, make("i"), make("i"), make("i"));
    // It is not live, or it would read out the customer's own words and the whole of a reloaded transcript.
    const log = { class: "log", role: "log", "aria-live": "off", "aria-label": words.transcript, tabindex: 0 };
    this.log = make("div", { ...log, onscroll: () => this.#scrolled() }, this.welcome, this.sent, this.waiting, this.dots);
    this.latest = make("button", { type: "button", class: "latest", hidden: "", onclick: () => (this.toEnd(), refocus()) }, icon("down"), words.latest);
    this.element = make("div", { class: "transcript" }, this.log, this.latest);
    const sizes = new ResizeObserver(() => this.#following && this.toEnd());
    for (const element of [this.log, this.sent, this.waiting, this.dots]) sizes.observe(element);
  }

  // Whether the newest message is in view, as it is until the customer scrolls up.
  get isAtEnd() {
    return this.#following;
  }

  draw() {
    const { messages, unsent, working, loaded } = this.#chat;
    if (this.#shown[0] !== messages[0]) {
      [this.#shown, this.#following] = [[], true];
      this.sent.replaceChildren();
    }
    for (const message of messages.slice(this.#shown.length)) this.#add(message);
    this.#drawUnsent(unsent);
    // Only the newest message can be answered by a press.
    const open = unsent.some((item) => !item.held) ? null : this.sent.lastElementChild;
    for (const group of this.sent.querySelectorAll("fieldset")) group.disabled = group.parentElement !== open;
    this.welcome.hidden = !loaded || messages.length + unsent.length > 0;
    this.dots.hidden = !working;
  }

  toEnd() {
    this.log.scrollTop = this.log.scrollHeight;
    [this.#following, this.#top, this.latest.hidden] = [true, this.log.scrollTop, true];
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.log;
    // Only scrolling up stops following. The end also moves when a row grows or a keyboard opens.
    this.#following = scrollHeight - scrollTop - clientHeight < 24 || (this.#following && scrollTop >= this.#top);
    this.#top = scrollTop;
    if (this.#following) this.latest.hidden = true;
  }

  #add(message) {
    const before = this.#shown.at(-1);
    const at = new Date(message.at);
    const isLater = !before || at - new Date(before.at) > TIME_SHOWN_AFTER;
    if (isLater) this.sent.append(make("time", { datetime: message.at }, this.#time(at)));
    const row = this.#row(message.role, message.text, isLater || before.role !== message.role);
    row.append(...(message.sources ?? []).map((source) => this.#source(source)));
    if (message.choices) row.append(this.#choices(message));
    if ("rating" in message) row.append(this.#rating(message));
    this.sent.append(row);
    this.#shown.push(message);
    if (message.role === "customer" || !this.#chat.loaded) return;
    row.classList.add("arriving");
    this.latest.hidden = this.#following;
    const labels = (message.choices ?? []).map((choice) => choice.label).join("; ");
    this.#announce(`${this.#words[message.role]}: ${message.text}${labels && ` ${this.#words.choices}: ${labels}`}`);
  }

  #source({ title, url }) {
    return make("a", { class: "source", href: url, target: "_blank", rel: "noopener noreferrer" }, this.#words.source, make("bdi", {}, title));
  }

  #choices({ choices, listed }) {
    const press = (choice) => (this.#refocus(), this.#chat.press(choice), this.toEnd());
    // The second click of a double click could land on the next question's button.
    const button = (choice, index) =>
      make("button", { type: "button", onclick: (event) => event.detail < 2 && press(choice) }, index < listed ? make("small", {}, index + 1) : "", make("span", { dir: "auto" }, choice.label));
    return make("fieldset", { class: listed ? "choices listed" : "choices", "aria-label": this.#words.choices }, ...choices.map(button));
  }

  #rating({ number, rating }) {
    const words = this.#words;
    const label = make("span");
    const show = (chosen, text) => {
      label.textContent = text;
      for (const [name, button] of buttons) button.setAttribute("aria-pressed", name === chosen);
    };
    // One after another, so that the last press is the one that is stored.
    let sending = Promise.resolve();
    const send = async (name) => {
      if (await this.#chat.rate(number, name)) show((rating = name), words.rated);
      else show(rating, words.notRated);
      this.#announce(label.textContent);
    };
    const buttons = ["up", "down"].map((name) => [name, iconButton(`${name}vote`, words[name], () => (sending = sending.then(() => send(name))))]);
    show(rating, rating ? words.rated : words.rate);
    return make("div", { class: "state rating", role: "group", "aria-label": words.rate }, ...buttons.map(([, button]) => button), label);
  }

  #drawUnsent(items) {
    const rows = new Map();
    for (const item of items) {
      const name = `${item.key} ${item.held} ${item.accepted}`;
      rows.set(name, this.#unsent.get(name) ?? this.#unsentRow(item));
    }
    if (String([...rows.keys()]) !== String([...this.#unsent.keys()])) this.waiting.replaceChildren(...rows.values());
    this.#unsent = rows;
  }

  #unsentRow({ key, text, choice, held, accepted }) {
    const words = this.#words;
    const row = this.#row("customer", text, true);
    const button = (label, act) => make("button", { type: "button", onclick: () => (act(), this.#refocus()) }, label);
    if (held) {
      const choices = [button(words.retry, () => this.#chat.say(text, key, choice)), button(words.remove, () => this.#chat.discard(key))];
      row.append(make("div", { class: "state held" }, words.notSent, ...choices));
      this.#announce(`${words.notSent} ${text}`);
    } else if (!accepted) row.append(make("div", { class: "state sending" }, words.sending));
    return row;
  }

  #row(role, text, isFirst) {
    const named = isFirst && role !== "customer";
    const speaker = make("div", { class: named ? "speaker" : "unseen" }, this.#words[role]);
    return make("div", { class: `message ${role}` }, speaker, make("p", { dir: "auto" }, text));
  }

  #time(at) {
    const day = at.toDateString() === new Date().toDateString() ? {} : { month: "short", day: "numeric" };
    return at.toLocaleString(this.#words.tag, { ...day, hour: "numeric", minute: "2-digit" });
  }
}
