import { Select } from "@/components/ui/field";
import type { PersonName } from "@/lib/protocol/fields";

interface Props {
  people: PersonName[];
  current?: string;
  /** What having no owner of its own is called. */
  none?: string;
}

/** The field `ownerId`. It is left out where there is nobody to choose between. */
export function OwnerSelect({ people, current = "", none = "Nobody: everyone is asked" }: Props) {
  if (people.length === 0) return null;
  return (
    <Select
      label="Belongs to"
      name="ownerId"
      defaultValue={current}
      hint="The person you choose owns its runs, and is asked first."
    >
      <option value="">{none}</option>
      {people.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
