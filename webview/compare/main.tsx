import { render } from "preact";
import type { StandaloneComparison } from "../../src/view/compare-protocol";
import { followColorScheme } from "../host/color-scheme";
import "../host/inert-text";
import { InEditor, InPage } from "./hosts";
import "./compare.css";

const embedded = document.getElementById("data")?.textContent;
if (embedded) followColorScheme();
render(
  embedded ? <InPage data={JSON.parse(embedded) as StandaloneComparison} /> : <InEditor />,
  document.body,
);
