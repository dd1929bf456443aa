import { stayLive } from "./live.js";

stayLive();
