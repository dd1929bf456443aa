// The service worker as the page sees it: whether every file is cached, and whether there is an update.

import { gettext } from "./assets/i18n.js";
import { rpc } from "./rpc.js";

const UPDATE_TIMEOUT_MS = 3000;
const workers = navigator.serviceWorker;
const once = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

// Emits "change" when `state` or `hasUpdate` changes.
export class Offline extends EventTarget {
  state = "unknown"; // then "downloading", and "ready" or "incomplete"
  #registration;

  get hasUpdate() {
    return Boolean(this.#registration?.waiting);
  }

  // Puts the service worker in control. Nothing else may load first, or files of two versions could mix.
  async activate() {
    this.#registration = (await workers.getRegistration(".").then(ownOnly)) ?? (await workers.register("service-worker.js"));
    const changed = once(workers, "controllerchange");
    const active = this.#registration.active ?? (await activated(this.#registration));
    if (workers.controller?.scriptURL !== active.scriptURL) {
      active.postMessage({ wish: "claim" }); // a first visit, or a forced reload
      await changed;
    }
    workers.addEventListener("controllerchange", () => location.reload());
    this.#watchForUpdates();
    if (this.hasUpdate && (await rpc(active, { wish: "count tabs" })) <= 1) {
      this.update();
      await new Promise((resolve) => setTimeout(resolve, UPDATE_TIMEOUT_MS));
    }
  }

  async download() {
    if (["downloading", "ready"].includes(this.state)) return;
    this.#setState("downloading");
    this.#setState((await rpc(workers.controller, { wish: "download" })) ? "ready" : "incomplete");
    if (this.state === "incomplete") addEventListener("online", () => this.download(), { once: true });
  }

  // Every open tab reloads. Changes that are not stored yet wait in the outbox.
  update() {
    this.#registration.waiting?.postMessage({ wish: "take over" });
  }

  #watchForUpdates() {
    const checkForUpdate = () => document.hidden || this.#registration.update().catch(() => {}); // it may be offline
    const watch = () => this.#registration.installing?.addEventListener("statechange", () => this.#setState(this.state));
    this.#registration.addEventListener("updatefound", watch);
    document.addEventListener("visibilitychange", checkForUpdate); // an installed app may never be reloaded
    watch();
    checkForUpdate();
  }

  #setState(state) {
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
    if (worker.state === "redundant") throw new Error(gettext("its files could not be kept"));
    await once(worker, "statechange");
  }
  return worker;
}
