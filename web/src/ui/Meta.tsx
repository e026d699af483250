import type { ReactNode } from "react";
import styles from "./Meta.module.css";

/** A quiet line of small facts: who, where, when. */
export const Meta = ({ children }: { children: ReactNode }) => <div className={styles.meta}>{children}</div>;
