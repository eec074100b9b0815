import { cookies } from "next/headers";
import { notFound } from "next/navigation";
import { RequestScreen } from "@/components/request/request-screen";
import { FILTER_COOKIE, nowHref } from "@/lib/present/project-filter";
import { requirePerson } from "@/lib/server/http/page-context";
import { readRequestScreen } from "@/lib/server/screens/request";

type Props = { params: Promise<{ id: string }> };

export default async function RequestPage({ params }: Props) {
  const ctx = await requirePerson();
  const filter = (await cookies()).get(FILTER_COOKIE)?.value;
  const screen = await readRequestScreen(ctx, (await params).id, filter);
  if (!screen) notFound();
  return <RequestScreen {...screen} nowHref={nowHref(filter, screen.run.project)} />;
}
