import styles from "./Checkboxes.module.css";

type Props = { label: string; name: string; options: { value: string; label: string; checked?: boolean }[] };

/** Several choices under one name. Read them with `new FormData(form).getAll(name)`. */
export function Checkboxes({ label, name, options }: Props) {
  return (
    <fieldset className={styles.checkboxes}>
      <legend>{label}</legend>
      {options.map(({ value, label, checked }) => (
        <label key={value}>
          <input type="checkbox" name={name} value={value} defaultChecked={checked} />
          {label}
        </label>
      ))}
    </fieldset>
  );
}
