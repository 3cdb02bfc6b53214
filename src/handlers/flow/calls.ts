/** What a function that is not in the file does with data, judged by its name. */
export const CALLS = {
  /** Gives something small, however large its input. */
  reduces:
    /^(len|bool|Boolean|int|float|Number|parseInt|parseFloat|round|sum|min|max|any|all_?of|some|every|count|includes|has|test|startsWith|endsWith|startswith|endswith|indexOf|findIndex|toFixed|hash|digest|hexdigest|byteLength|exists\w*|is[A-Z_]\w*|fetchone|first|one|one_or_none|scalar|single|maybeSingle|limit|take|keys|describe|pop|shift|at|type|sample|choice)$/,
  /** Adds its arguments to the value that it is called on. */
  gathers: /^(push|unshift|append|extend|insert|add|set|update|write|writerow|writerows)$/,
  /** Calls its callback once for each item. */
  iterates: /^(map|flatMap|forEach|filter|reduce|each)$/,
  /** Hands its callback the value, or pieces of it. */
  delivers: /^(then|on|once)$/,
  /** Runs the function that it is given first. */
  runs: /^(to_thread|run_sync|call|apply)$|retry/i,
  asksModel: /generate|complet|summar|stream|agent|llm|chain|model\b|runner/i,
  truncates: /^_?(truncate|clip)/i,
  /** Gives its arguments back in another form. Any other function may well summarise or store them. */
  passesOn:
    /^(str|String|repr|list|dict|tuple|sorted|reversed|enumerate|zip|iter|map|filter|from|assign|entries|values|concat|join|resolve|all|gather|wait_for|run|loads?|safe_load|dumps?|stringify|reader|DictReader|BeautifulSoup|JSDOM|Readability|DataFrame|tabulate|markdownify|md|turndown|handle|sub|dedent|unescape|decode|ok|success|json|pdf)$|format|render|text|content|result|response|message|output|parse|convert|clean|strip|extract|serial|markdown|html|document/i,
};
