// Holds the draft, saves it after each change, and remembers the earlier ones for Undo.

import { OFFLINE_ERROR, sendRequest } from "./net.js";

const RETRY_MS = 1500;
const WORK_MS = 90_000;

export class AutosavedDraft extends EventTarget {
  history = [];
  saveError = ""; // why it is not saved yet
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
    this.history.push(this.draft);
    this.#set(draft);
  }

  undo() {
    this.#set(this.history.pop());
  }

  // For the changes that the server computes from the picture. On failure it sets `refusal`, and resolves with null.
  async requestChange(route, params) {
    const body = JSON.stringify({ draft: this.draft, ...params });
    const reply = await sendRequest("POST", `${this.address}/${route}`, { body, workMs: WORK_MS });
    this.setRefusal(reply?.isOk ? "" : (reply?.data.error ?? OFFLINE_ERROR));
    if (reply?.data.draft) this.change((draft) => Object.assign(draft, reply.data.draft));
    return reply?.isOk ? reply.data : null;
  }

  setRefusal(why) {
    this.refusal = why;
    this.dispatchEvent(new Event("status"));
  }

  #adopt(state) {
    this.state = state;
    this.draft = this.#saved = state.draft;
    this.history = []; // or Undo would take back the other screen's work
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
      this.dispatchEvent(new Event("status"));
      if (this.saveError) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#isSaving = false;
    this.saveError = "";
    this.dispatchEvent(new Event("status"));
  }

  async #saveOnce(draft) {
    const body = JSON.stringify({ draft, version: this.state.version });
    const reply = await sendRequest("POST", `${this.address}/draft`, { body });
    this.saveError = reply?.isOk ? "" : (reply?.data.error ?? OFFLINE_ERROR);
    if (reply?.isOk) [this.state, this.#saved] = [reply.data, draft];
    if (reply?.status !== 409) return;
    const latest = await sendRequest("GET", `${this.address}/state`);
    if (!latest?.isOk) return;
    [this.refusal, this.saveError] = [this.saveError, ""];
    this.#adopt(latest.data);
  }

  // Shows what another screen has changed.
  async refresh() {
    const { state } = this;
    const latest = this.isSaved && (await sendRequest("GET", `${this.address}/state`));
    const isUntouched = this.isSaved && this.state === state && !this.#isSaving;
    if (latest?.isOk && isUntouched && latest.data.version !== state.version) this.#adopt(latest.data);
  }
}
