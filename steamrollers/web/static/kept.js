// What this phone keeps through Back, a reload or a closed tab. Where it refuses to store, memory has to do.

import { release } from "./release.js";

export class KeptList {
  #inMemory = null;

  constructor(name) {
    this.name = name;
  }

  get isLasting() {
    return !this.#inMemory;
  }

  read() {
    try {
      return this.#inMemory ?? JSON.parse(localStorage.getItem(this.name) ?? "[]");
    } catch {
      return [];
    }
  }

  update(change) {
    const items = change(this.read());
    try {
      localStorage.setItem(this.name, JSON.stringify(items));
      this.#inMemory = null;
    } catch {
      this.#inMemory = items;
    }
  }

  add(item, most = Infinity) {
    this.update((items) => [...items, item].slice(-most));
  }

  drop(id) {
    this.update((items) => items.filter((item) => item.id !== id));
  }
}

function withPhotos(mode, action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("steamrollers");
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("photos", mode);
      const request = action(transaction.objectStore("photos"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}

export const photos = {
  onlyInMemory: new Map(),

  // As bytes: a camera's file may be gone by the time that another page wants it.
  async keep(id, file) {
    this.onlyInMemory.set(id, file);
    try {
      const bytes = await file.arrayBuffer();
      await withPhotos("readwrite", (store) => store.put(bytes, id));
      release(bytes);
      this.onlyInMemory.delete(id);
    } catch {
      // It is sent from memory, and leaving the page meanwhile gets a warning.
    }
  },

  async get(id) {
    if (this.onlyInMemory.has(id)) return this.onlyInMemory.get(id);
    const bytes = await withPhotos("readonly", (store) => store.get(id)).catch(() => null);
    if (!bytes) return null;
    const blob = new Blob([bytes]);
    release(bytes);
    return blob;
  },

  drop(id) {
    this.onlyInMemory.delete(id);
    withPhotos("readwrite", (store) => store.delete(id)).catch(() => {});
  },
};
