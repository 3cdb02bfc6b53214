// Zod reads `navigator` to decide whether it may compile schemas, and the extension host logs that as an error.
import { config } from "zod";

config({ jitless: true });
