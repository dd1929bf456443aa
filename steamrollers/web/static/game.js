import { stayLive } from "./live.js";
import "./tray.js";
import "./uploads.js";

stayLive();
