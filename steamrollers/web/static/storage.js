// Lists in localStorage and photos in IndexedDB, which survive a reload. What cannot be stored is held in memory.
// In the phone app that is the shell's memory, which outlives the pages.

import { release } from "./release.js";

export const MAX_PHOTO_BYTES = 200_000_000;
const STORE_AGAIN_MS = 3000;
const OTHER_TAB_MS = 1000; // one that has just finished with a photo has told us by then
const OPEN_TIMEOUT_MS = 10_000;
const shell = frameElement && parent.site;
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const unstoredLists = shell?.unstoredLists ?? new Map();

function load(key) {
  try {
    return JSON.parse(unstoredLists.get(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

// Undefined removes it.
function store(key, value) {
  unstoredLists.delete(key);
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    if (value !== undefined) unstoredLists.set(key, JSON.stringify(value));
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

export class StoredList {
  constructor(name) {
    this.name = name;
  }

  read() {
    return load(this.name) ?? [];
  }

  update(change) {
    store(this.name, change(this.read()));
  }

  add(item, maxLength = Infinity) {
    this.update((items) => [...items, item].slice(-maxLength));
  }

  remove(id) {
    this.update((items) => items.filter((item) => item.id !== id));
  }
}

// A list that no item may drop out of. Each has a key of its own, since a tab that wrote the whole list back would
// undo what another has just added.
export class SharedList {
  constructor(name) {
    this.prefix = `${name}/`;
  }

  owns(key) {
    return Boolean(key?.startsWith(this.prefix));
  }

  read() {
    const keys = new Set([...storedKeys(), ...unstoredLists.keys()].filter((key) => this.owns(key)));
    return [...keys].map(load).filter(Boolean).sort((one, other) => one.order - other.order);
  }

  has(id) {
    return Boolean(load(this.prefix + id));
  }

  add(item) {
    store(this.prefix + item.id, { ...item, order: Math.max(Date.now(), (this.read().at(-1)?.order ?? 0) + 1) });
  }

  amend(id, changes) {
    if (this.has(id)) store(this.prefix + id, { ...load(this.prefix + id), ...changes });
  }

  remove(id) {
    store(this.prefix + id, undefined);
  }
}

// The outbox's items. Earlier releases stored them too, in one list, so their field names must not change.
export const pending = new SharedList("outbox");
new StoredList("outbox").read().forEach((item) => pending.add(item));
store("outbox", undefined);

export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
}

function withPhotoStore(mode, action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("steamrollers");
    const timer = setTimeout(reject, OPEN_TIMEOUT_MS);
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos");
    opening.onerror = reject;
    opening.onsuccess = () => resolve(opening.result, clearTimeout(timer));
  }).then((database) => new Promise((resolve, reject) => {
    const transaction = database.transaction("photos", mode);
    const request = action(transaction.objectStore("photos"));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = reject;
    database.close();
  }));
}

class Photos {
  #inMemory = new Map();
  #writing = Promise.resolve(); // one at a time, since each is read into memory

  constructor() {
    addEventListener("beforeunload", (event) => isAllStored() || event.preventDefault());
  }

  // It can be got at once. The lock tells other tabs that it is still to be stored.
  put(id, file) {
    this.#inMemory.set(id, new Blob([file])); // the page that owns the File may go
    const kept = this.#keep(id);
    navigator.locks?.request(id, () => kept);
  }

  // Resolves once each photo has been stored, or has been tried.
  async settled() {
    await this.#writing;
  }

  // Null if it is lost. Rejects if the storage does not answer.
  async get(id) {
    const blob = this.#inMemory.get(id) ?? (await this.#read(id));
    if (blob) return blob;
    await (navigator.locks?.request(id, () => {}) ?? sleep(STORE_AGAIN_MS));
    return (await this.#read(id)) ?? sleep(OTHER_TAB_MS).then(() => null);
  }

  get unstoredCount() {
    return this.#inMemory.size;
  }

  remove(id) {
    this.#inMemory.delete(id);
    this.#writing.then(() => withPhotoStore("readwrite", (photos) => photos.delete(id))).catch(() => {});
  }

  async #keep(id) {
    while (this.#inMemory.has(id)) {
      const isStored = (this.#writing = this.#writing.then(() => this.#write(id)).then(() => true, () => false));
      if (await isStored) this.#inMemory.delete(id);
      else await sleep(STORE_AGAIN_MS);
    }
  }

  // Stored as bytes, because a camera's File may be unreadable by the time that another page sends it.
  async #write(id) {
    const bytes = await this.#inMemory.get(id).arrayBuffer();
    await withPhotoStore("readwrite", (photos) => photos.put(bytes, id)).finally(() => release(bytes));
  }

  async #read(id) {
    const bytes = await withPhotoStore("readonly", (photos) => photos.get(id));
    if (!bytes) return null;
    const blob = new Blob([bytes]);
    release(bytes);
    return blob;
  }
}

export const photos = shell?.photos ?? new Photos();

// Whether what waits to be sent would outlast the page.
export function isAllStored() {
  return !photos.unstoredCount && ![...unstoredLists.keys()].some((key) => pending.owns(key));
}
