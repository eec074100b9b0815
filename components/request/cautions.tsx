import { Sentence } from "@/components/agent-text/text";
import { RefreshAfter } from "@/components/ui/clock";
import { Notice } from "@/components/ui/notice";
import { linesShown, type ShownAction } from "@/lib/present/action";
import { hasHidden } from "@/lib/present/agent-text";
import { abandonedFor, commitLines, POLL_OVERDUE_MS, type ShownRequest } from "@/lib/present/request";

interface Props {
  request: ShownRequest;
  action: ShownAction | null;
  now: number;
}

/** What a person should know before deciding. */
export function Cautions({ request, action, now }: Props) {
  const abandoned = abandonedFor(request, now);
  // Windows line ends are shown as hidden characters, but do not earn a caution.
  const hidden = action && linesShown(action).some((line) => hasHidden(line.replace(/\r$/, "")));
  return (
    <>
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
      {request.status === "pending" && request.blocking && request.lastPolledAt && (
        <RefreshAfter ms={POLL_OVERDUE_MS} at={request.lastPolledAt} now={now} />
      )}
      {abandoned && (
        <Notice tone="warn" title="The waiting process has died, or lost its connection">
          It last asked for the answer {abandoned} ago. A decision is kept in case it comes back.
        </Notice>
      )}
    </>
  );
}
