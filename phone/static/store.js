// The games' files, in IndexedDB. Every change has the next revision, so each worker of each tab can catch up,
// and a change that was worked out from an earlier revision is refused.

const NAME = "steamrollers games";
const FORMAT = 1;
const FEW_FILES = 15; // as a photo of a table changes; its pictures will be asked for at once
let database;

export class OvertakenError extends Error {}
export class ClearedError extends Error {}

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const opening = indexedDB.open(NAME, FORMAT);
  opening.onupgradeneeded = () => {
    // An entry is {path, revision, changed, isDeleted}. Its bytes lie apart, so that listing them is cheap.
    opening.result.createObjectStore("entries", { keyPath: "path" }).createIndex("revision", "revision");
    opening.result.createObjectStore("contents");
  };
  const opened = await resultOf(opening);
  opened.onclose = opened.onversionchange = () => {
    opened.close();
    database = null;
  };
  return opened;
}

// It gives the work's result only when all of it is on the disk.
async function transact(mode, work) {
  database ??= await open();
  const transaction = database.transaction(["entries", "contents"], mode, { durability: "strict" });
  const ended = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave it up"));
  });
  const working = work(transaction.objectStore("entries"), transaction.objectStore("contents"));
  working.catch(() => transaction.error || transaction.abort());
  return (await Promise.all([working, ended]))[0];
}

async function latestIn(entries) {
  return (await resultOf(entries.index("revision").openKeyCursor(null, "prev")))?.key ?? 0;
}

async function withBytes(entry, contents) {
  const bytes = await resultOf(contents.get(entry.path));
  return { ...entry, bytes, isDeleted: !bytes, isFetched: true };
}

export class Store {
  #revision = 0;

  // Files with these endings are left unfetched until they are asked for.
  constructor(bulky) {
    this.isBulky = (path) => bulky.some((ending) => path.endsWith(ending));
  }

  // What has changed since the last call.
  news() {
    return transact("readonly", async (entries, contents) => {
      const latest = await latestIn(entries);
      if (latest < this.#revision) throw new ClearedError();
      const changed = await resultOf(entries.index("revision").getAll(IDBKeyRange.lowerBound(this.#revision, true)));
      const unfetched = (entry) => ({ ...entry, bytes: undefined, isFetched: false });
      const waits = (entry) => this.isBulky(entry.path) && changed.length > FEW_FILES;
      const files = await Promise.all(changed.map((entry) => (waits(entry) ? unfetched(entry) : withBytes(entry, contents))));
      this.#revision = latest;
      return files;
    });
  }

  files(paths) {
    return transact("readonly", (entries, contents) => {
      const fileAt = async (path) => withBytes((await resultOf(entries.get(path))) ?? { path, changed: 0 }, contents);
      return Promise.all(paths.map(fileAt));
    });
  }

  // All or none. A change without content is a deletion.
  async keep(changes) {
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
      if ((await latestIn(entries)) !== this.#revision) throw new OvertakenError();
      for (const { path, content, changed } of changes) {
        entries.put({ path, revision, changed, isDeleted: !content });
        if (content) contents.put(content, path);
        else contents.delete(path);
      }
    });
    this.#revision = revision;
  }
}
