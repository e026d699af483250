import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "~/lib/clipboard";
import { Button } from "./Button";
import { t } from "./messages";
import styles from "./Snippet.module.css";

const CONFIRM_FOR_MS = 2000;

/** Text to paste somewhere else, with a button that copies it. */
export function Snippet({ name = t.command, text }: { name?: string; text: string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    await copyText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRM_FOR_MS);
  }

  return (
    <figure className={styles.snippet} aria-label={name}>
      <pre>{text}</pre>
      <Button variant="quiet" icon={copied ? Check : Copy} label={t.copy(name)} onClick={copy} />
      <span className="visually-hidden" aria-live="polite">
        {copied && t.copied}
      </span>
    </figure>
  );
}

/** A token or a link that the server will never show again. */
export function Secret({ name, text }: { name: string; text: string }) {
  return (
    <div className={styles.secret}>
      <Snippet name={name} text={text} />
      <p>{t.shownOnce}</p>
    </div>
  );
}
