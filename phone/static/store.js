// The games' files, in IndexedDB. Each commit has the next revision number, so that every worker can catch up,
// and a commit that is based on an earlier revision is refused (optimistic locking).

import { gettext } from "./assets/i18n.js";

const NAME = "steamrollers games";
const FORMAT = 1;
const MAX_EAGER_FILES = 15; // one photo of a table changes about this many, and its pictures are needed at once
let database;

export class ConflictError extends Error {}
export class ClearedError extends Error {}

const promisify = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const opening = indexedDB.open(NAME, FORMAT);
  opening.onupgradeneeded = () => {
    // An entry is {path, revision, changed, isDeleted}. The bytes are stored separately, so that listing is cheap.
    opening.result.createObjectStore("entries", { keyPath: "path" }).createIndex("revision", "revision");
    opening.result.createObjectStore("contents");
  };
  const opened = await promisify(opening);
  opened.onclose = opened.onversionchange = () => {
    opened.close();
    database = null;
  };
  return opened;
}

// Resolves with the result of `work`, once the transaction is durable.
async function transact(mode, work) {
  database ??= await open();
  const transaction = database.transaction(["entries", "contents"], mode, { durability: "strict" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error(gettext("the browser gave it up")));
  });
  const working = work(transaction.objectStore("entries"), transaction.objectStore("contents"));
  working.catch(() => transaction.error || transaction.abort());
  return (await Promise.all([working, ended]))[0];
}

async function latestRevision(entries) {
  return (await promisify(entries.index("revision").openKeyCursor(null, "prev")))?.key ?? 0;
}

async function withBytes(entry, contents) {
  const bytes = await promisify(contents.get(entry.path));
  return { ...entry, bytes, isDeleted: !bytes, isFetched: true };
}

export class Store {
  #revision = 0;

  // Files with these endings are left unfetched until they are asked for.
  constructor(bulky) {
    this.isBulky = (path) => bulky.some((ending) => path.endsWith(ending));
  }

  // What has changed since the last call.
  changes() {
    return transact("readonly", async (entries, contents) => {
      const latest = await latestRevision(entries);
      if (latest < this.#revision) throw new ClearedError();
      const changed = await promisify(entries.index("revision").getAll(IDBKeyRange.lowerBound(this.#revision, true)));
      const unfetched = (entry) => ({ ...entry, bytes: undefined, isFetched: false });
      const isLazy = (entry) => this.isBulky(entry.path) && changed.length > MAX_EAGER_FILES;
      const files = await Promise.all(changed.map((entry) => (isLazy(entry) ? unfetched(entry) : withBytes(entry, contents))));
      this.#revision = latest;
      return files;
    });
  }

  files(paths) {
    return transact("readonly", (entries, contents) => {
      const fileAt = async (path) => withBytes((await promisify(entries.get(path))) ?? { path, changed: 0 }, contents);
      return Promise.all(paths.map(fileAt));
    });
  }

  // Atomic. A change without content is a deletion.
  async commit(changes) {
    try {
      await this.#write(changes);
    } catch (error) {
      if (error.name !== "QuotaExceededError" || changes.some(({ content }) => content)) throw error;
      // A full store has no room even to note a deletion, so the bytes go first.
      await transact("readwrite", async (_, contents) => changes.forEach(({ path }) => contents.delete(path)));
      await this.#write(changes);
    }
  }

  async #write(changes) {
    const revision = this.#revision + 1;
    await transact("readwrite", async (entries, contents) => {
      if ((await latestRevision(entries)) !== this.#revision) throw new ConflictError();
      for (const { path, content, changed } of changes) {
        entries.put({ path, revision, changed, isDeleted: !content });
        if (content) contents.put(content, path);
        else contents.delete(path);
      }
    });
    this.#revision = revision;
  }
}
