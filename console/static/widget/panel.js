// The button and the window that it opens, in a shadow root that the site's styles cannot reach.
import { icon, iconButton, make, setText } from "./elements.js";
import { Transcript } from "./transcript.js";

// widget.css has the same query.
const SMALL = matchMedia("(max-width: 520px), (max-height: 480px)");
const TOUCH = matchMedia("(hover: none) and (pointer: coarse)");
// NUL and lone surrogates, which a paste can contain and databases reject.
const UNSENDABLE = /[\0\p{Cs}]/gu;
const VISIBLE = /[^\p{Z}\p{Cc}\p{Cf}\p{Co}]/u;

export class Panel {
  #chat;
  #tab;
  #languages;
  #words;
  #host = make("warrant-chat");
  #opener = null;

  constructor(chat, tab, languages, css) {
    [this.#chat, this.#tab, this.#languages] = [chat, tab, languages];
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.#host.attachShadow({ mode: "open" }).adoptedStyleSheets = [sheet];
    // Outside the shadow root the message box is not seen as an input, so the site's shortcuts would fire.
    for (const type of ["keydown", "keypress", "keyup"]) this.#host.addEventListener(type, (event) => event.stopPropagation());
    chat.addEventListener("change", () => this.#draw());
    chat.addEventListener("leave", () => this.#forgetDraft());
    document.addEventListener("visibilitychange", () => chat.refresh());
    document.addEventListener("click", (event) => {
      const opener = event.target.closest?.("[data-warrant-open]");
      if (!opener || !chat.site) return;
      event.preventDefault();
      this.#open(opener);
    });
    SMALL.addEventListener("change", () => this.window?.open && this.#show());
    for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, () => this.#fitAboveKeyboard());
  }

  attach() {
    if (!this.#host.isConnected) document.body.append(this.#host);
  }

  #build() {
    const words = (this.#words = this.#languages[this.#chat.site.language]);
    const announce = (text) => {
      const line = this.announcer.appendChild(make("p", {}, text));
      setTimeout(() => line.remove(), 10_000);
    };
    this.announcer = make("div", { class: "unseen", "aria-live": "polite" });
    this.transcript = new Transcript(this.#chat, words, announce, () => (TOUCH.matches ? this.transcript.log : this.box).focus());
    this.badge = make("span", { class: "badge", "aria-hidden": "true" });
    const toggle = () => (this.window.open ? this.#close() : this.#open(this.launcher));
    this.launcher = make("button", { type: "button", class: "launcher", "aria-controls": "window", onclick: toggle }, icon("chat"), icon("down"), this.badge);
    this.notice = make("p", { id: "notice", class: "notice", role: "status" });
    this.window = make(
      "dialog",
      { id: "window", "aria-labelledby": "title", oncancel: (event) => (event.preventDefault(), this.#close()), onkeydown: (event) => this.#escape(event) },
      this.#header(),
      this.#question(),
      this.transcript.element,
      this.notice,
      this.#composer(),
    );
    this.frame = make("div", { class: "frame", lang: words.tag }, this.launcher, this.window, this.announcer);
    this.#host.shadowRoot.replaceChildren(this.frame);
    // It stays open from page to page, unless it would cover the page.
    this.window.open = Boolean(this.#tab.get("open")) && !SMALL.matches;
  }

  #header() {
    const words = this.#words;
    this.title = make("h2", { id: "title" });
    this.newChat = iconButton("newChat", words.newChat, () => this.#ask(this.question.hidden));
    const names = make("div", {}, this.title, make("p", {}, words.about));
    return make("div", { class: "header" }, names, this.newChat, iconButton("close", words.close, () => this.#close()));
  }

  #question() {
    const words = this.#words;
    const yes = make("button", { type: "button", class: "primary", onclick: () => (this.#chat.startNewChat(), this.#ask(false)) }, words.newChat);
    this.no = make("button", { type: "button", onclick: () => this.#ask(false) }, words.cancel);
    const question = make("p", { id: "question" }, words.newChatQuestion);
    this.question = make("div", { class: "question", role: "group", "aria-labelledby": "question", hidden: "" }, question, yes, this.no);
    return this.question;
  }

  #composer() {
    const words = this.#words;
    const box = { rows: 1, dir: "auto", "aria-label": words.box, "aria-describedby": "notice", placeholder: words.placeholder };
    this.box = make("textarea", { ...box, oninput: () => this.#draw(), onkeydown: (event) => this.#enter(event) });
    this.send = iconButton("send", words.send, () => (this.#submit(), this.box.focus()));
    return make("div", { class: "composer" }, this.box, this.send);
  }

  #draw() {
    const chat = this.#chat;
    if (this.frame) this.frame.hidden = !chat.site;
    if (!chat.site) return this.window?.close();
    if (!this.frame) this.#build();
    const words = this.#words;
    chat.watched = this.window.open && !document.hidden;
    this.transcript.draw();
    if (chat.watched && this.transcript.isAtEnd) chat.markRead();

    const unread = this.window.open ? 0 : chat.unread;
    setText(this.title, chat.site.title);
    setText(this.badge, unread > 9 ? "9+" : unread ? String(unread) : "");
    this.launcher.setAttribute("aria-expanded", this.window.open);
    this.launcher.setAttribute("aria-label", this.window.open ? words.close : unread ? words.openUnread(unread) : words.open);
    this.newChat.hidden = !chat.messages.length;
    this.#drawComposer();
  }

  #drawComposer() {
    const [chat, words, box] = [this.#chat, this.#words, this.box];
    const length = [...this.#text].length;
    const isTooLong = length > chat.site.longest;
    const [has, limit] = [length, chat.site.longest].map((number) => number.toLocaleString(words.tag));
    setText(this.notice, isTooLong ? words.tooLong(has, limit) : (words[chat.problem] ?? (chat.wasEnded ? words.ended : "")));
    box.disabled = chat.problem === "locked";
    box.setAttribute("aria-invalid", isTooLong);
    this.send.disabled = !chat.isReady || isTooLong || !VISIBLE.test(this.#text);
    if (this.window.open && box.value !== this.sizedFor) {
      this.sizedFor = box.value;
      box.style.height = "auto";
      box.style.height = `${box.scrollHeight}px`;
    }
  }

  get #text() {
    return this.box.value.replace(UNSENDABLE, "").trim();
  }

  #submit() {
    if (this.send.disabled) return;
    const text = this.#text;
    this.box.value = "";
    if (this.transcript.isAtEnd) this.#chat.markRead();
    this.#chat.say(text);
    this.transcript.toEnd();
  }

  #forgetDraft() {
    if (!this.frame) return;
    [this.box.value, this.question.hidden] = ["", true];
    this.announcer.replaceChildren();
  }

  // Safari ends a composition before it reports the key that ended it, and marks that key as 229.
  #isComposing(event) {
    return event.isComposing || event.keyCode === 229;
  }

  #enter(event) {
    // A touch keyboard has no Shift+Enter, so there Enter starts a new line.
    if (event.key !== "Enter" || event.shiftKey || TOUCH.matches || this.#isComposing(event)) return;
    event.preventDefault();
    this.#submit();
  }

  #escape(event) {
    if (event.key !== "Escape" || this.#isComposing(event)) return;
    event.preventDefault();
    if (this.question.hidden) this.#close();
    else this.#ask(false);
  }

  #ask(isAsking) {
    this.question.hidden = !isAsking;
    (isAsking ? this.no : this.box).focus();
  }

  #open(opener) {
    this.#opener = opener;
    this.#tab.set("open", true);
    this.#show();
    this.transcript.toEnd();
    // On a phone, the keyboard would cover the message that the customer wants to read.
    (TOUCH.matches || this.box.disabled ? this.transcript.log : this.box).focus();
    this.#chat.refresh();
  }

  // It is modal when it covers the page, so that focus cannot move behind it.
  #show() {
    this.window.close();
    if (SMALL.matches) this.window.showModal();
    else this.window.open = true;
    this.window.append(this.announcer);
    this.#fitAboveKeyboard();
  }

  #close() {
    this.#tab.remove("open");
    this.question.hidden = true;
    this.window.close();
    this.frame.append(this.announcer);
    this.#draw();
    (this.#opener?.isConnected ? this.#opener : this.launcher).focus();
  }

  #fitAboveKeyboard() {
    const { height, offsetTop, scale } = visualViewport;
    // Zooming in shrinks the visual viewport too, and must be left alone.
    if (!this.window?.open || scale > 1.01) return;
    this.window.style.setProperty("--visible-height", `${height}px`);
    this.window.style.setProperty("--visible-top", `${offsetTop}px`);
  }
}
