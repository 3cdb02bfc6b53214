// Copies a value with some fields changed. The handler's own value is never touched.
import { isFields, type Fields } from "./kinds";

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** A copy has no private fields, and reading one throws a TypeError. The original then answers. */
function orOnOriginal(method: Method, original: object): Method {
  return function (...args) {
    const retry = (error: unknown): unknown => {
      if (error instanceof TypeError) return method.apply(original, args);
      throw error;
    };
    try {
      const result = method.apply(this, args);
      return result instanceof Promise ? result.catch(retry) : result;
    } catch (error) {
      return retry(error);
    }
  };
}

function lendMethods(copy: object, original: object): void {
  const parentOf = (child: object): object | null => Object.getPrototypeOf(child) as object | null;
  for (let owner = parentOf(original); owner && parentOf(owner); owner = parentOf(owner)) {
    for (const key of Reflect.ownKeys(owner)) {
      if (key === "constructor" || Object.getOwnPropertyDescriptor(copy, key)) continue;
      const members = Object.entries(Object.getOwnPropertyDescriptor(owner, key) ?? {}).map(
        ([name, member]: [string, unknown]) => [
          name,
          typeof member === "function" ? orOnOriginal(member as Method, original) : member,
        ],
      );
      Object.defineProperty(copy, key, { ...(Object.fromEntries(members) as object), enumerable: false });
    }
  }
}

/** Of the same class. With nothing to change, it is the value itself. */
export function changed<T extends object>(value: T, changes: Fields): T {
  const entries = Object.entries(changes).filter(([key, field]) => field !== (value as Fields)[key]);
  if (entries.length === 0) return value;
  if (Array.isArray(value)) return Object.assign([...(value as unknown[])], changes) as T;
  const copy = Object.create(Object.getPrototypeOf(value) as object | null, {
    ...Object.getOwnPropertyDescriptors(value),
    ...Object.getOwnPropertyDescriptors(Object.fromEntries(entries)),
  }) as T;
  lendMethods(copy, value);
  return copy;
}

export function changedAt(value: unknown, [key, ...deeper]: string[], field: unknown): unknown {
  if (key === undefined || !isFields(value)) return field;
  return changed(value, { [key]: changedAt(value[key], deeper, field) });
}
