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
