"use client";

import { ROLE_LABELS } from "@/components/people/roles";
import { DialogButton } from "@/components/ui/dialog-button";
import { Select } from "@/components/ui/field";
import { ErrorText } from "@/components/ui/notice";
import { Switch } from "@/components/ui/switch";
import { useWrite } from "@/components/ui/use-write";
import { MEMBER_ROLES, type Member, type ProjectMember, type ProjectSummary } from "@/lib/protocol/access";

interface Props {
  project: ProjectSummary;
  /** Everyone but the owners, who are owners in every project. */
  people: Member[];
  members: ProjectMember[];
}

/** Each control saves at once, and moves only once the server has the change. */
function AccessControls({ project, people, members }: Props) {
  const { write, busy, error } = useWrite();
  const { restricted = false, rulesByOwnersOnly = false } = project;
  const path = `/api/v1/projects/${project.name}`;
  const setRole = ({ id }: Member, role: string) =>
    role ? write("PUT", `${path}/members/${id}`, { role }) : write("DELETE", `${path}/members/${id}`);
  return (
    <fieldset disabled={busy} className="min-w-0 space-y-3">
      <Switch
        label="Members only"
        hint="Only owners and the people given a role below see it. Slack, ntfy and webhooks get nothing of it until you allow them under “Who is asked”."
        checked={restricted}
        onChange={() => write("PATCH", `${path}/settings`, { restricted: !restricted })}
      />
      <Switch
        label="Only owners make rules"
        hint="Reviewers still decide each request. Existing rules stay in force."
        checked={rulesByOwnersOnly}
        onChange={() => write("PATCH", `${path}/settings`, { rulesByOwnersOnly: !rulesByOwnersOnly })}
      />
      <ErrorText>{error}</ErrorText>
      <div className="space-y-3 border-line border-t pt-3 empty:hidden">
        {people.map((person) => (
          <Select
            key={person.id}
            label={person.name}
            hint={person.email}
            value={members.find(({ id }) => id === person.id)?.role ?? ""}
            onChange={({ target }) => setRole(person, target.value)}
          >
            <option value="">{restricted ? "No access" : `Their own role (${person.role})`}</option>
            {MEMBER_ROLES.map((role) => (
              <option key={role} value={role}>
                {ROLE_LABELS[role].title}
              </option>
            ))}
          </Select>
        ))}
      </div>
    </fieldset>
  );
}

export function AccessButton(props: Props) {
  return (
    <DialogButton label="Access" title={`Access to “${props.project.name}”`}>
      {() => <AccessControls {...props} />}
    </DialogButton>
  );
}
