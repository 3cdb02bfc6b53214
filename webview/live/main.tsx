import { render } from "preact";
import { LiveApp } from "./app";
import "./live.css";

render(<LiveApp />, document.body);
