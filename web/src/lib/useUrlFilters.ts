import { useSearchParams } from "wouter";

/** Filters that live in the address, so that every view can be linked to. */
export function useUrlFilters() {
  const [params, setParams] = useSearchParams();
  return {
    /** The query string with its "?", for links that keep the filters. */
    search: params.size ? `?${params}` : "",

    text: (name: string) => params.get(name) || undefined,

    /** One of an enum's values, which addresses hold in lower case. Anything else counts as absent. */
    choice<Value extends string>(name: string, labels: Record<Value, string>) {
      return (Object.keys(labels) as Value[]).find((value) => value.toLowerCase() === params.get(name));
    },

    set(name: string, value: string | undefined) {
      const next = new URLSearchParams(location.search);
      if (value) next.set(name, value);
      else next.delete(name);
      setParams(next, { replace: true });
    },

    clear: () => setParams({}, { replace: true }),
  };
}
