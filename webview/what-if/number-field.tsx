import type { Ref, VNode } from "preact";
import { exactTokens } from "../../src/analysis/wording";
import { parseBudget } from "../header/parse-budget";
import { useTypedNumber } from "../header/use-typed-number";

interface Props {
  id: string;
  value: number | null;
  least: number;
  inputRef?: Ref<HTMLInputElement>;
  onValue: (value: number) => void;
  /** Without it, the field must hold a number. */
  onEmpty?: () => void;
}

export function NumberField({ id, value, least, inputRef = null, onValue, onEmpty }: Props): VNode {
  const { isUnclear, input } = useTypedNumber({
    value,
    shown: value === null ? "" : exactTokens(value),
    read: (text) => {
      if (onEmpty && text.trim() === "") return null;
      const number = text.trim() === "0" ? 0 : parseBudget(text);
      return number !== null && number >= least ? number : undefined;
    },
    onValue: (number) => (number === null ? onEmpty?.() : onValue(number)),
  });
  return (
    <span class="number-field">
      <input id={id} ref={inputRef} {...input} />
      {isUnclear && (
        <span class="field-error" role="alert">
          Enter a whole number, at least {exactTokens(least)}.
        </span>
      )}
    </span>
  );
}
