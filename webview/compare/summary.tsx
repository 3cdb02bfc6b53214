import type { VNode } from "preact";
import type { Change } from "../../src/analysis/comparison";
import { leastDollars } from "../../src/analysis/wording";
import type { ComparedPair } from "../../src/view/compare-protocol";
import { Icon } from "../common/icon";
import { exact, notesOn, outcome, short, upOrDown, upOrDownShare, type Write } from "./words";

/** Whatever a file leaves out can only add to a run's cost. */
const runCost: Write = ({ value, estimated }) => leastDollars(value, estimated);

/** The outcome, the key figures and what bears on them. */
export function Summary({ pair }: { pair: ComparedPair }): VNode {
  const { peak, run } = pair.comparison;
  const { sentTokens, cost, overBudget } = run;
  const notes = notesOn(pair);
  return (
    <section class="summary" aria-label="Summary">
      <p class="headline" data-testid="outcome" aria-live="polite">
        {outcome(pair.comparison)}
      </p>
      <dl class="changes" data-testid="changes">
        <KeyFigure name="Peak" change={peak} write={short} writeInFull={exact} />
        <KeyFigure name="Tokens sent" change={sentTokens} write={short} writeInFull={exact} />
        <KeyFigure name="Cost" change={cost} write={runCost} />
        <KeyFigure
          name="Results over budget"
          change={overBudget}
          write={exact}
          difference={upOrDown(overBudget.difference, exact)}
        />
      </dl>
      {notes.length > 0 && (
        <ul class="notes muted" data-testid="notes">
          {notes.map((note) => (
            <li key={note}>
              <Icon name="info" />
              {note}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

interface KeyFigureProps {
  name: string;
  change: Change;
  write: Write;
  writeInFull?: Write;
  difference?: string;
}

function KeyFigure({ name, change, write, writeInFull = write, difference }: KeyFigureProps): VNode {
  const { value } = change.difference;
  return (
    <div title={`${writeInFull(change.before)} before, ${writeInFull(change.after)} after`}>
      <dt class="muted">
        {name}{" "}
        {value !== null && (
          <span class={value > 0 ? "tag rose" : "tag"}>{difference ?? upOrDownShare(change)}</span>
        )}
      </dt>
      <dd>
        <span>{write(change.before)}</span> → <b>{write(change.after)}</b>
      </dd>
    </div>
  );
}
