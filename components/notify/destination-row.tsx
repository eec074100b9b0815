import { Row } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { Destination } from "@/lib/protocol/notify";
import { AddressButton } from "./address-button";
import { Health } from "./health";
import { PreferencesButton } from "./preferences-button";
import { TestButton } from "./test-button";

/** A destination's health, and which notifications it gets. */
export function DestinationFacts({ destination }: { destination: Destination }) {
  const { requests, stuck, review = true, finished, project, hideContent, quietHours: quiet } = destination.preferences;
  const kinds = [
    requests && "requests",
    stuck && "stuck runs",
    review && "reviews",
    finished && "finished runs",
  ].filter((kind) => kind !== false);
  const sentences = [
    !destination.projectGone &&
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

interface Props {
  destination: Destination;
  projects: string[];
  /** What it gets of restricted projects. */
  note: string | null;
}

export function DestinationRow({ destination, projects, note }: Props) {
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
        {note && <p className="text-sm">{note}</p>}
      </div>
      <TestButton path={`${path}/test`}>
        <PreferencesButton destination={destination} path={path} projects={projects} />
        {channel !== "push" && <AddressButton id={id} name={name} channel={channel} host={host} />}
        <ConfirmButton label="Remove" title={`Remove ${name}?`} confirm="Remove it" call={{ method: "DELETE", path }}>
          Nothing more is sent to it, and its lines leave the delivery log.
        </ConfirmButton>
      </TestButton>
    </Row>
  );
}
