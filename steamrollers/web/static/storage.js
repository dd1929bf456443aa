// Lists in localStorage and photos in IndexedDB, which survive a reload. Both fall back to memory if storing fails.

import { release } from "./release.js";

export class StoredList {
  #inMemory = null;

  constructor(name) {
    this.name = name;
  }

  get isPersistent() {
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

  add(item, maxLength = Infinity) {
    this.update((items) => [...items, item].slice(-maxLength));
  }

  remove(id) {
    this.update((items) => items.filter((item) => item.id !== id));
  }
}

function withPhotoStore(mode, action) {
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

  // Stored as bytes, because a camera's File may be unreadable by the time that another page sends it.
  async put(id, file) {
    this.onlyInMemory.set(id, file);
    try {
      const bytes = await file.arrayBuffer();
      await withPhotoStore("readwrite", (store) => store.put(bytes, id));
      release(bytes);
      this.onlyInMemory.delete(id);
    } catch {
      // It is sent from memory, and leaving the page meanwhile gets a warning.
    }
  },

  async get(id) {
    if (this.onlyInMemory.has(id)) return this.onlyInMemory.get(id);
    const bytes = await withPhotoStore("readonly", (store) => store.get(id)).catch(() => null);
    if (!bytes) return null;
    const blob = new Blob([bytes]);
    release(bytes);
    return blob;
  },

  remove(id) {
    this.onlyInMemory.delete(id);
    withPhotoStore("readwrite", (store) => store.delete(id)).catch(() => {});
  },
};
