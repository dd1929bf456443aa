// Holds the draft, saves it after each change, and remembers the earlier ones for Undo.

import { ask, OFFLINE } from "./net.js";

const RETRY_MS = 1500;
const WORK_MS = 90_000;

export class Keeper extends EventTarget {
  earlier = [];
  trouble = ""; // why it is not saved yet
  refusal = "";
  #saved;
  #isSaving = false;

  constructor(address, state) {
    super();
    this.address = address;
    this.#adopt(state);
  }

  get isSaved() {
    return this.draft === this.#saved;
  }

  change(edit) {
    const draft = structuredClone(this.draft);
    edit(draft);
    if (JSON.stringify(draft) === JSON.stringify(this.draft)) return;
    this.earlier.push(this.draft);
    this.#set(draft);
  }

  undo() {
    this.#set(this.earlier.pop());
  }

  // For the changes that need the picture. Gives the answer, or null after saying why there is none.
  async askFor(route, more) {
    const body = JSON.stringify({ draft: this.draft, ...more });
    const reply = await ask("POST", `${this.address}/${route}`, { body, workMs: WORK_MS });
    this.refuse(reply?.isOk ? "" : (reply?.data.error ?? OFFLINE));
    if (reply?.data.draft) this.change((draft) => Object.assign(draft, reply.data.draft));
    return reply?.isOk ? reply.data : null;
  }

  refuse(why) {
    this.refusal = why;
    this.dispatchEvent(new Event("verdict"));
  }

  #adopt(state) {
    this.state = state;
    this.draft = this.#saved = state.draft;
    this.earlier = []; // or Undo would take back the other screen's work
    this.dispatchEvent(new Event("draft"));
  }

  #set(draft) {
    this.draft = draft;
    this.refusal = "";
    this.dispatchEvent(new Event("draft"));
    this.#save();
  }

  async #save() {
    if (this.#isSaving) return;
    this.#isSaving = true;
    while (!this.isSaved) {
      await this.#saveOnce(this.draft);
      this.dispatchEvent(new Event("verdict"));
      if (this.trouble) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#isSaving = false;
    this.trouble = "";
    this.dispatchEvent(new Event("verdict"));
  }

  async #saveOnce(draft) {
    const body = JSON.stringify({ draft, version: this.state.version });
    const reply = await ask("POST", `${this.address}/draft`, { body });
    this.trouble = reply?.isOk ? "" : (reply?.data.error ?? OFFLINE);
    if (reply?.isOk) [this.state, this.#saved] = [reply.data, draft];
    if (reply?.status !== 409) return;
    const latest = await ask("GET", `${this.address}/state`);
    if (!latest?.isOk) return;
    [this.refusal, this.trouble] = [this.trouble, ""];
    this.#adopt(latest.data);
  }

  // Shows what another screen has changed.
  async refresh() {
    const { state } = this;
    const latest = this.isSaved && (await ask("GET", `${this.address}/state`));
    const isUntouched = this.isSaved && this.state === state && !this.#isSaving;
    if (latest?.isOk && isUntouched && latest.data.version !== state.version) this.#adopt(latest.data);
  }
}
