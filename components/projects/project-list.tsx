import { CardList, Row } from "@/components/ui/card";
import type { ProjectSummary } from "@/lib/protocol/access";
import { plural } from "@/lib/protocol/text";
import { DeleteProjectButton } from "./delete-project-button";
import { RetentionButton } from "./retention-button";

export function ProjectList({ projects }: { projects: ProjectSummary[] }) {
  return (
    <CardList>
      {projects.map((project) => (
        <Row key={project.name} className="flex flex-wrap items-center justify-between gap-x-3 gap-y-2">
          <div className="min-w-0 grow basis-56">
            <p className="font-semibold">{project.name}</p>
            <p className="text-muted text-sm">
              {plural(project.runs, "run")} ·{" "}
              {project.retentionDays > 0
                ? `deleted after ${plural(project.retentionDays, "day")} without activity`
                : "kept for good"}
            </p>
          </div>
          <div className="flex gap-2">
            <RetentionButton project={project} />
            <DeleteProjectButton project={project} />
          </div>
        </Row>
      ))}
    </CardList>
  );
}
