import { Star } from "lucide-react";
import { useId } from "react";
import { t } from "./messages";
import styles from "./Stars.module.css";

export const GRADES = [1, 2, 3, 4, 5];

export function Stars({ grade }: { grade: number }) {
  return (
    <span className={styles.stars} role="img" aria-label={t.stars(grade)}>
      {GRADES.map((star) => (
        <Star key={star} data-lit={star <= grade} />
      ))}
    </span>
  );
}

/** Radio buttons that look like stars, so arrow keys and screen readers work as they always do. */
export function StarPicker({ grade, onChange }: { grade: number | null; onChange: (grade: number) => void }) {
  const name = useId();
  return (
    <div className={styles.picker} role="radiogroup" aria-label={t.grade}>
      {GRADES.map((star) => (
        <label key={star}>
          <input
            type="radio"
            name={name}
            aria-label={t.stars(star)}
            checked={star === grade}
            onChange={() => onChange(star)}
          />
          <Star data-lit={star <= (grade ?? 0)} />
        </label>
      ))}
    </div>
  );
}
