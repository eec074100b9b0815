import { NameForm, PasswordForm } from "@/components/people/account-forms";
import { ROLE_WORDS } from "@/components/people/roles";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { requirePerson } from "@/lib/access/require-person";

export const metadata = { title: "Account" };

export default async function AccountPage() {
  const { name, email, role } = await requirePerson();
  return (
    <>
      <PageHeader
        title="Account"
        description={`${ROLE_WORDS[role].title} · ${email}`}
        back={{ href: "/settings", label: "Settings" }}
      />
      <div className="space-y-4">
        <Card>
          <NameForm name={name} />
        </Card>
        <Card>
          <PasswordForm email={email} />
        </Card>
      </div>
    </>
  );
}
