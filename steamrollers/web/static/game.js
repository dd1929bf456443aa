import { startPolling } from "./live.js";
import "./tray.js";
import "./uploads.js";

startPolling();
