import { CardList, Row } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { LocalTime } from "@/components/ui/local-time";
import { StatusLabel } from "@/components/ui/status-label";
import type { Tone } from "@/components/ui/tone";
import type { Delivery } from "@/lib/protocol/notify";

const STATUSES: Record<Delivery["status"], [Tone, string]> = {
  queued: ["muted", "Waiting"],
  sent: ["good", "Sent"],
  skipped: ["muted", "Not sent"],
  failed: ["bad", "Failed"],
};

function DeliveryRow({
  delivery: { title, destination, status, detail, attempts, createdAt, closedAt },
}: {
  delivery: Delivery;
}) {
  const retrying = status === "queued" && attempts > 0 && detail;
  const [tone, word] = retrying ? (["warn", "Will try again"] as const) : STATUSES[status];
  return (
    <Row>
      <p className="line-clamp-2">{title}</p>
      <p className="text-muted text-sm">
        <StatusLabel tone={tone}>{word}</StatusLabel> · {destination} · <LocalTime at={closedAt ?? createdAt} />
        {attempts > 1 && ` · ${attempts} attempts`}
      </p>
      {detail && <p className="text-muted text-sm">{detail}</p>}
    </Row>
  );
}

export function DeliveryLog({ deliveries }: { deliveries: Delivery[] }) {
  if (deliveries.length === 0) {
    return (
      <EmptyState title="No notifications yet">Each one is listed here, with the reason if it was not sent.</EmptyState>
    );
  }
  return (
    <CardList>
      {deliveries.map((delivery) => (
        <DeliveryRow key={delivery.id} delivery={delivery} />
      ))}
    </CardList>
  );
}
