import { Select } from "@/components/ui/field";
import { ROLES, type Role } from "@/lib/protocol/access";
import { ROLE_LABELS } from "./roles";

export function RoleSelect({ role, onChange }: { role: Role; onChange: (role: Role) => void }) {
  return (
    <Select
      label="Role"
      name="role"
      hint={ROLE_LABELS[role].may}
      value={role}
      onChange={(event) => onChange(event.target.value as Role)}
    >
      {ROLES.map((one) => (
        <option key={one} value={one}>
          {ROLE_LABELS[one].title}
        </option>
      ))}
    </Select>
  );
}
