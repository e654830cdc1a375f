import { render } from "preact";
import { App } from "./app";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/code.css";
import "./styles/stages.css";

render(<App />, document.body);
