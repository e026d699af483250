import type { CSSProperties } from "react";
import styles from "./Avatar.module.css";

const hueOf = (name: string) =>
  [...name].reduce((hue, letter) => (hue * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);

/** An initial on a colour that follows from the name. People are round; agents and places are square. */
export function Avatar({ name, size = 18, round }: { name: string; size?: number; round?: boolean }) {
  const style = { "--hue": hueOf(name), "--size": `${size}px` } as CSSProperties;
  const initial = /[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? "·";
  return (
    <span className={styles.avatar} style={style} data-initial={initial} data-round={round} aria-hidden />
  );
}
