import { Doorway } from "@/components/access/doorway";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <Doorway title="There is no such page">
      <ButtonLink href="/" variant="primary" className="w-full">
        Go to Now
      </ButtonLink>
    </Doorway>
  );
}
