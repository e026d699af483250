import { type ComponentProps, useId } from "react";
import { Field } from "./Field";

export function TimeZoneField(props: Omit<ComponentProps<typeof Field>, "name">) {
  const id = useId();
  return (
    <>
      <Field name="timezone" list={id} {...props} />
      <datalist id={id}>
        {Intl.supportedValuesOf("timeZone").map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
