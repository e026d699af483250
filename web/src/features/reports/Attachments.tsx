import { Download, Paperclip } from "lucide-react";
import { useState } from "react";
import { formatBytes } from "~/lib/i18n";
import { printable } from "~/lib/text/printable";
import { Button, LinkButton } from "~/ui/Button";
import { Card, Section } from "~/ui/Page";
import { Row } from "~/ui/Row";
import { FilePreview } from "./FilePreview";
import { type Attachment, isText, nameOf } from "./files";
import { t } from "./messages";

const hasPreview = (file: Attachment) => isText(file) || ["IMAGE", "PDF"].includes(file.fileType);

export function Attachments({ attachments }: { attachments: Attachment[] }) {
  const [shownPath, show] = useState<string>();
  const shown = attachments.find(({ filePath }) => filePath === shownPath);
  if (attachments.length === 0) return null;
  return (
    <Section title={t.attachments}>
      <Card>
        <ul>
          {attachments.map((file) => (
            <Row
              key={file.filePath}
              lead={<Paperclip className="faint" />}
              title={printable(file.title)}
              detail={file.title !== nameOf(file.filePath) && nameOf(file.filePath)}
            >
              {formatBytes(file.fileSize)}
              {file.downloadUrl && hasPreview(file) && (
                <Button variant="quiet" onClick={() => show(file === shown ? undefined : file.filePath)}>
                  {file === shown ? t.hide : t.preview}
                </Button>
              )}
              {file.downloadUrl && (
                <LinkButton
                  variant="quiet"
                  download
                  icon={Download}
                  label={t.downloadOf(file.title)}
                  href={file.downloadUrl}
                />
              )}
            </Row>
          ))}
        </ul>
      </Card>
      {shown && <FilePreview key={shown.filePath} file={shown} title={shown.title} />}
    </Section>
  );
}
