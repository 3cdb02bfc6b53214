// What text costs in tokens, for the profiler's estimates and for the pager's pages.

/** Tokens for each feature of a text, fitted on tool results. */
export const WEIGHTS = {
  claude: {
    words: 0.86,
    lowerCase: 0.04,
    upperCase: 0.22,
    humps: 1.16,
    numbers: 1.27,
    digits: 0.28,
    punctuationRuns: 1.1,
    punctuationChanges: 0.11,
    lineBreakRuns: 1.77,
    spaceRuns: 0.35,
    tabRuns: 0.33,
    nonAscii: 0.6,
  },
  "claude-4.7": {
    words: 0.32,
    lowerCase: 0.26,
    upperCase: 0.73,
    humps: 1.13,
    numbers: 1.53,
    digits: 0.2,
    punctuationRuns: 1.26,
    punctuationChanges: 0.14,
    lineBreakRuns: 0.77,
    spaceRuns: 2.69,
    tabRuns: 0.23,
    nonAscii: 0.59,
  },
  o200k: {
    words: 1.06,
    lowerCase: 0.02,
    upperCase: 0.23,
    humps: 0.62,
    numbers: 1.38,
    digits: 0.16,
    punctuationRuns: 0.61,
    punctuationChanges: 0,
    lineBreakRuns: 0.59,
    spaceRuns: 0.94,
    tabRuns: 0.45,
    nonAscii: 1.83,
  },
};

export type Family = keyof typeof WEIGHTS;

// A page must not be over, where an estimate only has to be right on average. So pages have weights of their own
// for o200k, in hundredths of a token, which are an upper bound on ordinary text. docs/paging.md has the method.

/**
 * The characters of each class. Whatever is not listed is "other". A character that is the same as the one before
 * is a "repeat", and is then followed as one of its own class. Only a repeated space is followed as a "repeat".
 */
export const CLASSES = {
  space: " ",
  repeat: "",
  lineBreak: "\r\n",
  tab: "\t",
  digit: "0123456789",
  upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
  punctuation: "!#$%&'()*+,:;<=>?@[\\]^`{|}~",
  quote: '"',
  other: "",
  joiner: "_./-",
  // Letters that follow one another in English cost little, so other languages and random letters cost more.
  lower1: "ailu",
  lower2: "e",
  lower3: "pst",
  lower4: "hnor",
  lower5: "cd",
  lower6: "bfgjkmqvwxyz",
};

/** A character of the column's class, after one of the row's. */
export const O200K_PAIRS = [
  [0, 120, 80, 80, 120, 60, 40, 92, 50, 80, 60, 60, 60, 60, 60, 60],
  [10, 2, 80, 80, 198, 80, 80, 66, 120, 80, 70, 70, 70, 70, 70, 70],
  [0, 8, 30, 120, 80, 120, 120, 80, 60, 80, 80, 80, 80, 80, 80, 80],
  [10, 8, 80, 30, 80, 80, 80, 80, 60, 120, 30, 30, 30, 30, 30, 30],
  [10, 36, 102, 70, 38, 80, 72, 120, 60, 96, 90, 90, 90, 90, 90, 90],
  [10, 50, 80, 80, 96, 58, 120, 80, 60, 80, 46, 46, 46, 46, 46, 46],
  [24, 16, 8, 80, 80, 120, 64, 0, 60, 98, 76, 76, 76, 76, 76, 76],
  [10, 50, 80, 80, 80, 18, 62, 30, 60, 80, 80, 80, 80, 80, 80, 80],
  [0, 0, 120, 80, 88, 22, 40, 0, 0, 64, 22, 22, 22, 22, 22, 22],
  [74, 16, 80, 80, 82, 48, 80, 80, 60, 30, 10, 10, 10, 10, 10, 10],
  [0, 26, 120, 80, 88, 90, 40, 0, 60, 64, 16, 2, 2, 2, 2, 28],
  [0, 26, 120, 80, 88, 90, 40, 0, 60, 64, 16, 16, 2, 2, 2, 2],
  [0, 26, 120, 80, 88, 90, 40, 0, 60, 64, 40, 4, 48, 2, 16, 100],
  [0, 26, 120, 80, 88, 90, 40, 0, 60, 64, 2, 2, 2, 2, 2, 12],
  [0, 26, 120, 80, 88, 90, 40, 0, 60, 64, 16, 2, 2, 16, 16, 100],
  [0, 26, 120, 80, 88, 90, 40, 0, 60, 64, 74, 2, 24, 100, 100, 100],
];

/** What an "other" character adds, by the first class that holds it. One past U+FFFF counts twice. */
export const O200K_SCRIPTS: Array<[characters: string, weight: number]> = [
  ["\\x00-\\x7f", 100], // Control characters
  ["\\x80-\\u024f", 50], // Accented Latin
  ["\\u0370-\\u03ff\\u0600-\\u06ff\\u1e00-\\u1eff", 36], // Greek, Arabic, Vietnamese
  ["еилмнопрстыьяв", 4],
  ["а-яё", 60],
  ["А-Я\\u0a00-\\u0dff\\u1000-\\u109f\\u1780-\\u17ff", 100], // Also most scripts of South Asia, Burmese, Khmer
  ["\\u0400-\\u052f", 140], // Cyrillic that Russian lacks
  ["\\u0530-\\u05ff\\u0900-\\u09ff\\u0e00-\\u0e7f\\u10a0-\\u10ff", 44], // Armenian, Hebrew, Hindi, Bengali, Thai, Georgian
  ["\\u2500-\\u259f", 20], // Box drawing
  ["\\u2000-\\u206f\\u3000-\\u30ff\\uac00-\\ud7af\\uff00-\\uff5e", 70], // Punctuation, kana, Hangul
  [
    // The commonest Chinese characters, which join into words.
    "的件用包个一是在以可文有软这不行使为中本要如数于和时系了它定版或统能发安会令到命来程置名些作其所器理" +
      "出目式选装者户下们后务果将上通对配并需分表字过新内同被序进提多符参项自列动设更接录服管示由标制方常第" +
      "地信该成此则当最机前指息入工应也问建而网开从面他称相关号据运供大重档与因加您任量你意之组法例存除许就" +
      "种但节变全都性只单间然解已类具每含改容且特及盘输取我题限必部级请认执样显编情修手等保区启无子值代正码" +
      "生没查得现备何位格实模回邮人完况非准读库主经见计移络源态注创布括语基整外小持册权明很员处须案给依构还" +
      "状试合端择换确复核别那操两述磁么护考允载始写功键电说先口导达默引化证义拟议密打记向虚好错点段决赖简看",
    54,
  ],
  ["\\u4e00-\\u9fff\\ud800-\\udfff", 132], // Other Chinese characters, emoji
  ["\\s\\S", 300],
];

/** For text that is unlike what the weights were fitted on. */
export const O200K_MARGIN = 1.04;
/** A character that JSON spells out, as in \u001b. */
export const UNICODE_ESCAPE = 500;
/** Claude's tokenizer is not public. Beyond ASCII, it is taken to cost this many times what o200k does. */
export const CLAUDE_SCRIPT_FACTOR = 2;
