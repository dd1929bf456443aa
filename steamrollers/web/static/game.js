import { stayLive } from "./live.js";
import "./uploads.js";

stayLive();
