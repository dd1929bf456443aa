// The service worker as the page sees it: whether all is kept for use offline, and whether there is an update.

import { talk } from "./talk.js";

const UPDATE_PATIENCE_MS = 3000;
const workers = navigator.serviceWorker;
const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

// "change" follows each change of `state` and `hasUpdate`.
export class Offline extends EventTarget {
  state = "unknown"; // then "downloading", and "ready" or "incomplete"
  #registration;

  get hasUpdate() {
    return Boolean(this.#registration?.waiting);
  }

  // Nothing else may load before this, so that all that runs is of one version.
  async takeCharge() {
    this.#registration = (await workers.getRegistration(".").then(ownOnly)) ?? (await workers.register("service-worker.js"));
    const changed = once(workers, "controllerchange");
    const active = this.#registration.active ?? (await activated(this.#registration));
    if (workers.controller?.scriptURL !== active.scriptURL) {
      active.postMessage({ wish: "claim" }); // a first visit, or a forced reload
      await changed;
    }
    workers.addEventListener("controllerchange", () => location.reload());
    this.#watchForUpdates();
    if (this.hasUpdate && (await talk(active, { wish: "count tabs" })) <= 1) {
      this.update();
      await new Promise((resolve) => setTimeout(resolve, UPDATE_PATIENCE_MS));
    }
  }

  async download() {
    if (["downloading", "ready"].includes(this.state)) return;
    this.#tell("downloading");
    this.#tell((await talk(workers.controller, { wish: "download" })) ? "ready" : "incomplete");
    if (this.state === "incomplete") addEventListener("online", () => this.download(), { once: true });
  }

  // Every open tab reloads. Changes that are not stored yet wait in the outbox.
  update() {
    this.#registration.waiting?.postMessage({ wish: "take over" });
  }

  #watchForUpdates() {
    const look = () => document.hidden || this.#registration.update().catch(() => {}); // it may be offline
    const watch = () => this.#registration.installing?.addEventListener("statechange", () => this.#tell(this.state));
    this.#registration.addEventListener("updatefound", watch);
    document.addEventListener("visibilitychange", look); // a home screen's app may never be loaded again
    watch();
    look();
  }

  #tell(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}

// Another site on this host may have a service worker for a path above ours.
function ownOnly(registration) {
  const isOwn = registration?.scope === new URL(".", document.baseURI).href;
  return isOwn && registration.active ? registration : undefined;
}

async function activated(registration) {
  const worker = registration.installing ?? registration.waiting;
  while (worker.state !== "activated") {
    if (worker.state === "redundant") throw new Error("its files could not be kept");
    await once(worker, "statechange");
  }
  return worker;
}
