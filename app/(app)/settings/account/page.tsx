import { NameForm, PasswordForm } from "@/components/people/account-forms";
import { ROLE_LABELS } from "@/components/people/roles";
import { UnlinkButton } from "@/components/people/unlink-button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { linkedPeople } from "@/lib/server/access/identities";
import { hasPassword } from "@/lib/server/access/own-account";
import { requirePerson } from "@/lib/server/http/page-context";

export const metadata = { title: "Account" };

export default async function AccountPage() {
  const ctx = await requirePerson();
  const { id, name, email, role } = ctx.caller;
  const { oidc, passwords } = ctx.config;
  const isLinked = oidc !== null && (await linkedPeople(ctx)).includes(id);
  const usesPassword = passwords && (await hasPassword(ctx));
  return (
    <>
      <PageHeader
        title="Account"
        description={`${ROLE_LABELS[role].title} · ${email}`}
        back={{ href: "/settings", label: "Settings" }}
      />
      <div className="space-y-4">
        <Card>
          <NameForm name={name} />
        </Card>
        {oidc && (
          <Card className="space-y-3">
            <p className="wrap-anywhere">
              {isLinked
                ? `You sign in with ${oidc.label}.`
                : `You can sign in with the ${oidc.label} account that has the address ${email}.`}
            </p>
            {isLinked && role === "owner" && <UnlinkButton person={{ id, email }} />}
          </Card>
        )}
        {usesPassword && (
          <Card>
            <PasswordForm email={email} />
          </Card>
        )}
      </div>
    </>
  );
}
