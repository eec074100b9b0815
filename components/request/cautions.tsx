import { Sentence } from "@/components/agent-text/text";
import { Notice } from "@/components/ui/notice";
import { linesShown, type ShownAction } from "@/lib/protocol/present/action";
import { hasHidden } from "@/lib/protocol/present/agent-text";
import { abandonedFor, commitLines, type ShownRequest } from "@/lib/protocol/present/request";

interface Props {
  request: ShownRequest;
  action: ShownAction | null;
  danger: string | null;
  now: number;
}

/** What a person should know before deciding. */
export function Cautions({ request, action, danger, now }: Props) {
  const abandoned = abandonedFor(request, now);
  // A file with Windows line ends is no cause for alarm, though they are shown.
  const hidden = action && linesShown(action).some((line) => hasHidden(line.replace(/\r$/, "")));
  return (
    <>
      {danger && <Notice tone="bad" title={`Looks destructive: it ${danger}`} />}
      {commitLines(request).map(({ tone, label, text }) => (
        <Notice key={label} tone={tone} title={label}>
          <Sentence>{text}</Sentence>
        </Notice>
      ))}
      {hidden && (
        <Notice tone="warn" title="Holds invisible characters">
          Each is shown by its code, in ⟨brackets⟩.
        </Notice>
      )}
      {request.masked && (
        <Notice tone="warn" title="A secret is masked in this action">
          The agent will use the real value, which you cannot see or edit here.
        </Notice>
      )}
      {abandoned && (
        <Notice tone="warn" title="The waiting process has died, or lost its connection">
          It last asked for the answer {abandoned} ago. A decision is kept in case it comes back.
        </Notice>
      )}
    </>
  );
}
