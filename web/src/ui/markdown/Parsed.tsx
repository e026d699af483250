import { Square, SquareCheck } from "lucide-react";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { StatusIcon } from "~/ui/Badge";
import { t } from "~/ui/messages";
import type { OwnImages } from "./Markdown";

const EXTERNAL = { target: "_blank", rel: "noopener noreferrer nofollow" };

/** Web and mail links, and footnotes. A relative link would lead into Nightdesk, with the reader's cookie. */
const safeUrl = (url: string) => (/^(https?:\/\/|mailto:|#)/i.test(url) ? url : undefined);

const components: Components = {
  a: ({ node, href, ...link }) =>
    href ? <a href={href} {...(href.startsWith("#") ? {} : EXTERNAL)} {...link} /> : link.children,
  // Loading any image but the text's own would tell its host who read the report, and when.
  img: ({ src, alt }) =>
    String(src).startsWith("/") ? (
      <img src={src} alt={alt} loading="lazy" />
    ) : src ? (
      <a href={src} {...EXTERNAL}>
        {t.image(alt ?? "")}
      </a>
    ) : (
      t.image(alt ?? "")
    ),
  // The page's own title stands above the text's headings.
  h1: ({ children }) => <h2 data-first-level>{children}</h2>,
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <div data-table tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => (
    <StatusIcon
      tone={checked ? "good" : "neutral"}
      icon={checked ? SquareCheck : Square}
      label={checked ? t.taskDone : t.taskOpen}
    />
  ),
};

/** Raw HTML comes out as text: react-markdown escapes it unless a plugin says otherwise. */
export default memo(function Parsed({ text, images }: { text: string; images?: OwnImages }) {
  const allowedUrl = (url: string, attribute: string) =>
    safeUrl(url) ?? (attribute === "src" ? images?.(url) : undefined);
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm]}
      remarkRehypeOptions={{ footnoteLabel: t.footnotes, footnoteBackLabel: t.backToText }}
      components={components}
      urlTransform={allowedUrl}
    >
      {text}
    </ReactMarkdown>
  );
});
