// The thread that parses source code. It has a bundle of its own, so the host never loads the parser.
import { HandlerService } from "../../../handlers/service";
import { sourcesUnder } from "../../../sources/sources";
import { serve } from "../../worker/serve";
import { findCalls, hasCallAt, offersIn } from "./context-editing";
import type { HandlerMethods } from "./protocol";
import { searchHandlers } from "./search";

const service = new HandlerService(__dirname);

serve<HandlerMethods>({
  inspect: (path, text, unsaved) => service.inspect(path, text, unsaved),
  fixes: (path, text, request) => service.fixes(path, text, request),
  helperUpdate: (path, text) => service.helperUpdate(path, text),
  creations: (path, text) => service.creations(path, text),
  creationsNear: (path, framework) => service.creationsNear(path, sourcesUnder, framework),
  serverFix: (path, text, request) => service.serverFix(path, text, request),
  search: (name, scope) => searchHandlers(service, name, scope),
  editingOffers: offersIn,
  hasCallAt,
  findCalls,
});
