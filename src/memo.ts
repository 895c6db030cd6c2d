/** Works out something about an immutable value once, and keeps it for as long as that value lives. */
export function oncePer<Key extends object, Rest extends unknown[], Result>(
  derive: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, ...rest) => remembered(results, key, () => derive(key, ...rest));
}

export function remembered<Key, Result>(
  results: { get(key: Key): Result | undefined; set(key: Key, result: Result): unknown },
  key: Key,
  derive: () => Result,
): Result {
  let result = results.get(key);
  if (result === undefined) {
    result = derive();
    results.set(key, result);
  }
  return result;
}

/** Starts the work when first asked. A failure is not kept, so the next caller tries again. */
export function lazy<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let started: Promise<Result> | undefined;
  return () => {
    started ??= work().catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
}
