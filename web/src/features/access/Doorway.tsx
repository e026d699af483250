import type { ReactNode } from "react";
import { usePageTitle } from "~/lib/title";
import { LanguageSelect } from "~/ui/LanguageSelect";
import { Mark } from "~/ui/Mark";
import styles from "./Doorway.module.css";

/** The frame of the screens that come before the desk: signing in and joining. */
export function Doorway({ title, hint, children }: { title: string; hint?: string; children: ReactNode }) {
  usePageTitle(title);
  return (
    <main className={styles.doorway}>
      <div className={styles.content}>
        <header>
          <Mark size={48} />
          <h1>{title}</h1>
          {hint && <p>{hint}</p>}
        </header>
        {children}
        <footer>
          <LanguageSelect />
        </footer>
      </div>
    </main>
  );
}
