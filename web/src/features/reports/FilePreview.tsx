import { Download, FileIcon } from "lucide-react";
import { formatBytes } from "~/lib/i18n";
import { lazy } from "~/lib/lazy";
import { LinkButton } from "~/ui/Button";
import { EmptyState } from "~/ui/EmptyState";
import { Loaded } from "~/ui/Loaded";
import { Markdown, type OwnImages } from "~/ui/markdown/Markdown";
import { PlainText } from "~/ui/PlainText";
import { Skeleton } from "~/ui/Skeleton";
import { type File, isText, nameOf, useText } from "./files";
import { t } from "./messages";
import styles from "./ReportViewer.module.css";

const CsvTable = lazy(() => import("./CsvTable"), <Skeleton rows={4} />);

const MOST_MARKDOWN = 12 * 2 ** 20;
const MOST_OTHER_TEXT = 2 ** 20;

type Props = { file: File; title: string; images?: OwnImages };

export function FilePreview(props: Props) {
  const { file, title } = props;
  if (!file.downloadUrl) return null;
  if (isText(file)) return <Text {...props} />;
  // As an image, an SVG runs no script and loads nothing.
  if (file.fileType === "IMAGE") return <img className={styles.image} src={file.downloadUrl} alt={title} />;
  if (file.fileType === "PDF" && navigator.pdfViewerEnabled)
    return <iframe className={styles.pdf} src={`${file.downloadUrl}&inline#navpanes=0`} title={title} />;
  return (
    <EmptyState icon={FileIcon} title={nameOf(file.filePath)} hint={t.noPreview(formatBytes(file.fileSize))}>
      <LinkButton download icon={Download} href={file.downloadUrl}>
        {t.downloadFile}
      </LinkButton>
    </EmptyState>
  );
}

/** Many reports open with their own title, which the viewer already shows. */
function withoutTitle(content: string, title: string) {
  const heading = [`# ${title}\n`, `# ${title}\r\n`].find((heading) => content.startsWith(heading));
  return content.slice(heading?.length);
}

function Text({ file, title, images }: Props) {
  const limit = file.fileType === "MARKDOWN" ? MOST_MARKDOWN : MOST_OTHER_TEXT;
  const isCut = file.fileSize > limit;
  return (
    <Loaded live={useText(file, limit)}>
      {(text) => (
        <>
          {isCut && file.fileType !== "CSV" && <p className="faint">{t.onlyTheStart(formatBytes(limit))}</p>}
          {file.fileType === "MARKDOWN" && <Markdown text={withoutTitle(text, title)} images={images} />}
          {file.fileType === "CSV" && <CsvTable text={text} label={title} isCut={isCut} />}
          {file.fileType === "TEXT" && <PlainText mono text={text} lines={400} />}
        </>
      )}
    </Loaded>
  );
}
