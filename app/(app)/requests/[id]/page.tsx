import { notFound } from "next/navigation";
import { RequestScreen } from "@/components/request/request-screen";
import { requirePerson } from "@/lib/access/require-person";
import { hasRole } from "@/lib/protocol/access";
import { readRequestScreen } from "@/lib/screens/request";

type Props = { params: Promise<{ id: string }> };

export default async function RequestPage({ params }: Props) {
  const person = await requirePerson();
  const screen = await readRequestScreen(person, (await params).id);
  if (!screen) notFound();
  return <RequestScreen {...screen} canDecide={hasRole(person.role, "reviewer")} />;
}
