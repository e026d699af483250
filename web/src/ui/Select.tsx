import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Select.module.css";

type Props<Value extends string> = Omit<ComponentProps<"select">, "onChange"> & {
  /** Labels by value. */
  options: Record<Value, string>;
  onChange?: (value: Value) => void;
};

export function Select<Value extends string>({ options, onChange, ...rest }: Props<Value>) {
  return (
    <span className={styles.select}>
      <select onChange={(event) => onChange?.(event.target.value as Value)} {...rest}>
        {Object.entries<string>(options).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

type FilterProps = {
  label: string;
  any: string;
  options: Record<string, string>;
  value?: string;
  onChange: (value: string) => void;
};

/** A select in a toolbar, which stands out while it narrows the list. */
export function Filter({ label, any, options, value = "", onChange }: FilterProps) {
  return (
    <Select
      aria-label={label}
      data-filter={value ? "set" : "unset"}
      options={{ "": any, ...options }}
      value={value}
      onChange={onChange}
    />
  );
}
