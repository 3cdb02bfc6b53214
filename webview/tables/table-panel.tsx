import type { ComponentChildren, VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Budgets } from "../../src/analysis/budgets";
import { findingsOf } from "../../src/analysis/findings";
import type { ThreadProfile } from "../../src/analysis/profile";
import type { PartIsEstimate } from "../../src/analysis/estimates";
import { groupFindings } from "../../src/analysis/rules/groups";
import { exactTokens } from "../../src/analysis/wording";
import { MODES } from "../chart/modes";
import { Icon } from "../common/icon";
import type { PartlyPriced } from "../common/partly-priced";
import { useFindKey, useSearchMarks } from "../common/search";
import { FindingsList } from "../findings/findings-list";
import { useHost } from "../host/host";
import { useMatches } from "../host/requests";
import type { Select, Subject } from "../state/subject";
import type { Change, Sort, ViewState } from "../state/view-state";
import { DefinitionsTable } from "./definitions-table";
import { ResultsTable } from "./results-table";
import { Tabs } from "./tabs";
import { ToolsTable } from "./tools-table";
import { TurnsTable } from "./turns-table";

interface Props {
  profile: ThreadProfile;
  budgets: Budgets;
  format: string;
  subject: Subject;
  partIsEstimate: PartIsEstimate;
  partlyPriced: PartlyPriced;
  state: ViewState;
  select: Select;
  change: Change;
}

/** In a larger thread the rules run only for the open tab, so that a change of budget stays quick. */
const MOST_RESULTS_TO_COUNT = 2000;

const countOf = (shown: unknown[], all: unknown[]): string =>
  (shown.length < all.length ? `${exactTokens(shown.length)} of ` : "") + exactTokens(all.length);

export function TablePanel(props: Props): VNode {
  const { profile, budgets, format, subject, partIsEstimate, partlyPriced, state, select, change } = props;
  const { tab, toolFilter, sorts } = state;
  const { hasText } = useHost();
  const query = state.query.trim();
  const matches = useMatches(profile.thread, query);
  const searchField = useRef<HTMLInputElement>(null);
  useFindKey(searchField);
  useSearchMarks(query);

  // The rows of the last answer stay while the next is on its way, so the table does not flicker.
  const matchingIds = useRef<number[] | null>(null);
  if (matches.status !== "waiting") matchingIds.current = matches.status === "done" ? matches.value : [];
  const { results, tools } = useMemo(() => {
    const ids = matchingIds.current && new Set(matchingIds.current);
    const matching = profile.results.filter(({ block }) => ids?.has(block.id) ?? true);
    const names = new Set(matching.map(({ tool }) => tool));
    return {
      results: matching.filter(({ tool }) => toolFilter === null || tool === toolFilter),
      tools: profile.tools.filter(({ tool }) => names.has(tool)),
    };
  }, [profile, matchingIds.current, toolFilter]);

  const needsFindings = tab === "findings" || profile.results.length <= MOST_RESULTS_TO_COUNT;
  const findings = useMemo(
    () => (needsFindings ? groupFindings(findingsOf([profile], budgets, { format, files: [] })) : null),
    [profile, budgets, format, needsFindings],
  );

  const clearToolFilter = (): void =>
    change({ toolFilter: null, selection: subject.kind === "tool" ? null : state.selection });
  const whyEmpty = (): ComponentChildren => {
    if (profile.results.length === 0) return "This thread has no tool results.";
    if (matches.status === "failed") return `The search failed: ${matches.message}`;
    if (matches.status === "waiting") return "Searching…";
    return (
      <>
        No result{tab === "results" && toolFilter !== null && ` of ${toolFilter}`}
        {query && ` matches “${query}”`}. {!hasText && "This page holds only the names of tools. "}
        <button class="link" onClick={() => change({ query: "", toolFilter: null })}>
          Show all
        </button>
      </>
    );
  };

  const shared = {
    subject,
    select,
    sort: sorts[tab],
    onSort: (sort: Sort) => change({ sorts: { ...sorts, [tab]: sort } }),
  };
  return (
    <section class="tables" aria-label="Tables">
      <div class="table-toolbar">
        <Tabs
          active={tab}
          onTab={(chosen) => change({ tab: chosen })}
          tabs={[
            { id: "results", name: "Results", count: countOf(results, profile.results) },
            { id: "tools", name: "Tools", count: countOf(tools, profile.tools) },
            {
              id: "definitions",
              name: "Definitions",
              count: profile.definitions.length > 0 ? exactTokens(profile.definitions.length) : null,
            },
            { id: "turns", name: "Turns", count: exactTokens(profile.turns.length) },
            { id: "findings", name: "Findings", count: findings && exactTokens(findings.length) },
          ]}
        />
        {toolFilter !== null && (
          <button
            class="chip"
            data-testid="tool-filter"
            title="Show the results of every tool"
            onClick={clearToolFilter}
          >
            <span class="clip">Tool: {toolFilter}</span>
            <Icon name="close" />
          </button>
        )}
        <label class="search" aria-busy={matches.status === "waiting"}>
          <Icon name="search" />
          <input
            ref={searchField}
            data-testid="search"
            aria-label="Search the results"
            placeholder={hasText ? "Search names, arguments, payloads" : "Search tool names"}
            spellcheck={false}
            value={state.query}
            onInput={(event) =>
              change({ query: event.currentTarget.value, tab: tab === "tools" ? tab : "results" })
            }
            onKeyDown={(event) => event.key === "Escape" && change({ query: "" })}
          />
        </label>
      </div>
      <div class="tab-panel" role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "results" && (
          <ResultsTable
            {...shared}
            threadId={profile.thread.id}
            results={results}
            partlyPriced={profile.cost.dollars === null ? null : partlyPriced}
            empty={whyEmpty()}
          />
        )}
        {tab === "tools" && (
          <ToolsTable
            {...shared}
            profile={profile}
            tools={tools}
            partlyPriced={partlyPriced}
            empty={whyEmpty()}
            onOpen={() => {
              change({ tab: "results" });
              document.getElementById("tab-results")?.focus();
            }}
          />
        )}
        {tab === "definitions" && <DefinitionsTable {...shared} {...{ profile, partlyPriced }} />}
        {tab === "findings" && <FindingsList groups={findings ?? []} {...{ subject, select }} />}
        {tab === "turns" && (
          <TurnsTable
            {...shared}
            profile={profile}
            mode={MODES[state.mode]}
            partIsEstimate={partIsEstimate}
          />
        )}
      </div>
    </section>
  );
}
