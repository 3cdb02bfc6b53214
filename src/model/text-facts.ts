/** What the rules need to know of a call or a result, noted while its text is at hand. */
export interface TextFacts {
  /** Equal for equal text. Missing where the text is not the whole content, as with an image. */
  hash?: number | undefined;
  /** A result's own word that it is not whole. */
  cut?: Cut | undefined;
  /** About how many objects a result has that is a JSON list of them. */
  listItems?: number | undefined;
  /** The file, command, address or query of a call. It is text from the transcript. */
  target?: string | undefined;
}

export interface Cut {
  /** `moved` to a file and `paged` leave the model a way to the rest; `lost` leaves none. */
  how: "refused" | "moved" | "paged" | "lost";
  /** As the agent states it: the size of the whole result, or of what it left out. */
  size: { of: "whole" | "omitted"; amount: number; unit: "tokens" | "characters" | "lines" } | null;
  /** The characters that the model saw. */
  shown: number;
}
