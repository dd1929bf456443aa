import { startPolling } from "./live.js";
import "./tray.js";

startPolling();
