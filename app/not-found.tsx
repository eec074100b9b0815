import { StandalonePage } from "@/components/access/standalone-page";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <StandalonePage title="There is no such page">
      <ButtonLink href="/" variant="primary" className="w-full">
        Go to Now
      </ButtonLink>
    </StandalonePage>
  );
}
