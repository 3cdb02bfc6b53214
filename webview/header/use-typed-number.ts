import type { InputHTMLAttributes } from "preact";
import { useState } from "preact/hooks";

interface Field<Value> {
  value: Value;
  /** What the field says while nobody types. */
  shown: string;
  /** Undefined for a text that is unclear. */
  read: (text: string) => Value | undefined;
  onValue: (value: Value) => void;
}

/** Applies a number as it is typed. If the text ends up unclear, so that "1" led to "1x", the old value returns. */
export function useTypedNumber<Value>({ value, shown, read, onValue }: Field<Value>): {
  isUnclear: boolean;
  input: InputHTMLAttributes;
} {
  const [draft, setDraft] = useState<{ text: string; old: Value } | null>(null);
  const isUnclear = !!draft?.text.trim() && read(draft.text) === undefined;
  const edit = (text: string): void => {
    // Typing over the whole text starts afresh.
    const goesOn = draft && (text.startsWith(draft.text) || draft.text.startsWith(text));
    const old = goesOn ? draft.old : value;
    setDraft({ text, old });
    const typed = read(text);
    if (typed !== undefined) onValue(typed);
    else if (old !== value) onValue(old);
  };
  return {
    isUnclear,
    input: {
      autocomplete: "off",
      value: draft?.text ?? shown,
      "aria-invalid": isUnclear,
      onInput: ({ currentTarget }) => edit(currentTarget.value),
      onBlur: () => setDraft(null),
      onKeyDown: (event) => {
        if (event.key !== "Enter") return;
        if (isUnclear) event.stopPropagation();
        setDraft(null);
      },
    },
  };
}
