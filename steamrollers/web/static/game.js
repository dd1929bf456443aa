import { startPolling } from "./live.js";
import "./share.js";
import "./tray.js";
import "./uploads.js";

startPolling();
