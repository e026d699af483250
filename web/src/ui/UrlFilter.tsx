import { useUrlFilters } from "~/lib/useUrlFilters";
import { Select } from "./Select";

type Props = { name: string; label: string; any: string; options: Record<string, string> };

/** A select in a toolbar that sets `?name=`, and stands out while it narrows the list. */
export function UrlFilter({ name, label, any, options }: Props) {
  const filters = useUrlFilters();
  const value = filters.choice(name, options) ?? "";
  return (
    <Select
      aria-label={label}
      data-filter={value ? "set" : "unset"}
      options={{ "": any, ...options }}
      value={value}
      onChange={(chosen) => filters.set(name, chosen.toLowerCase())}
    />
  );
}
