import { Row } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { Destination } from "@/lib/protocol/notify";
import { Health } from "./health";
import { PreferencesButton } from "./preferences-button";
import { TestButton } from "./test-button";

/** How it is doing, and what it gets. */
export function DestinationFacts({ destination }: { destination: Destination }) {
  const { requests, stuck, finished, project, hideContent, quietHours: quiet } = destination.preferences;
  const kinds = [requests && "requests", stuck && "stuck runs", finished && "finished runs"].filter(
    (kind) => kind !== false,
  );
  const sentences = [
    `Gets ${new Intl.ListFormat("en-GB").format(kinds) || "nothing"}${project ? ` of ${project}` : ""}.`,
    hideContent && "Content is kept out.",
    quiet && `Quiet from ${quiet.from} to ${quiet.to} (${quiet.timeZone}).`,
  ];
  return (
    <div>
      <Health destination={destination} />
      <p className="text-muted text-sm">{sentences.filter(Boolean).join(" ")}</p>
    </div>
  );
}

export function DestinationRow({ destination, projects }: { destination: Destination; projects: string[] }) {
  const { id, name, host, channel } = destination;
  const path = `/api/v1/destinations/${id}`;
  return (
    <Row className="grid grid-cols-1 gap-2">
      <div>
        <p>
          <span className="font-semibold">{name}</span>
          {channel !== "push" && <span className="text-muted text-sm"> · {host}</span>}
        </p>
        <DestinationFacts destination={destination} />
      </div>
      <TestButton path={`${path}/test`}>
        <PreferencesButton destination={destination} path={path} projects={projects} />
        <ConfirmButton label="Remove" title={`Remove ${name}?`} confirm="Remove it" call={{ method: "DELETE", path }}>
          Nothing more is sent to it, and its lines leave the delivery log.
        </ConfirmButton>
      </TestButton>
    </Row>
  );
}
