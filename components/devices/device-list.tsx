import { SignOutButton } from "@/components/settings/sign-out-button";
import { CardList } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { ItemRow } from "@/components/ui/item-row";
import { LocalTime } from "@/components/ui/local-time";
import type { Device } from "@/lib/protocol/devices";

function SignOut({ id, name }: Device) {
  return (
    <ConfirmButton
      label="Sign out"
      title={`Sign out ${name}?`}
      confirm="Sign it out"
      call={{ method: "DELETE", path: `/api/v1/devices/${id}` }}
    >
      It loses access and its notifications at once. If it was lost or stolen, also check your personal tokens.
    </ConfirmButton>
  );
}

export function DeviceList({ devices, withPeople = false }: { devices: Device[]; withPeople?: boolean }) {
  return (
    <CardList>
      {devices.map((device) => (
        <ItemRow
          key={device.id}
          name={device.name}
          action={device.current ? <SignOutButton /> : <SignOut {...device} />}
        >
          {withPeople && <p>{device.person.name}</p>}
          <p>
            {device.current ? (
              "This device"
            ) : (
              <>
                Last seen <LocalTime at={device.lastSeenAt} />
              </>
            )}
          </p>
          <p>
            Signed in <LocalTime at={device.createdAt} />
          </p>
        </ItemRow>
      ))}
    </CardList>
  );
}
