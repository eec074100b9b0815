import { Select } from "@/components/ui/field";
import { ROLES, type Role } from "@/lib/protocol/access";
import { ROLE_WORDS } from "./roles";

export function RoleSelect({ role, onChange }: { role: Role; onChange: (role: Role) => void }) {
  return (
    <Select
      label="Role"
      hint={ROLE_WORDS[role].may}
      value={role}
      onChange={(event) => onChange(event.target.value as Role)}
    >
      {ROLES.map((one) => (
        <option key={one} value={one}>
          {ROLE_WORDS[one].title}
        </option>
      ))}
    </Select>
  );
}
