import { notFound } from "next/navigation";
import { RequestScreen } from "@/components/request/request-screen";
import { requirePerson } from "@/lib/access/require-person";
import { hasRole } from "@/lib/protocol/access";
import { plainText } from "@/lib/protocol/present/agent-text";
import { clip } from "@/lib/protocol/text";
import { readRequestScreen } from "@/lib/screens/request";

type Props = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: Props) {
  const screen = await readRequestScreen(await requirePerson(), (await params).id);
  return { title: clip(plainText(screen?.request.title ?? "Not found"), 80) };
}

export default async function RequestPage({ params }: Props) {
  const person = await requirePerson();
  const screen = await readRequestScreen(person, (await params).id);
  if (!screen) notFound();
  return <RequestScreen {...screen} canDecide={hasRole(person.role, "reviewer")} />;
}
