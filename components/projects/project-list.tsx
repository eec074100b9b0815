import { CardList, Row } from "@/components/ui/card";
import { sharedDestinationsOf, withheldFromDestinations } from "@/lib/present/withheld-notices";
import type { Member, ProjectContents, ProjectMember, ProjectSummary } from "@/lib/protocol/access";
import type { Destination } from "@/lib/protocol/notify";
import { plural } from "@/lib/text/format";
import { AccessButton } from "./access-button";
import { AskingButton } from "./asking-button";
import { DeleteProjectButton } from "./delete-project-button";
import { LevelsButton } from "./levels-button";
import { RetentionButton } from "./retention-button";

interface Props {
  projects: { project: ProjectSummary; contents: ProjectContents }[];
  people: Member[];
  members: ProjectMember[];
  destinations: Destination[];
}

export function ProjectList({ projects, people, members, destinations }: Props) {
  const others = people.filter(({ role }) => role !== "owner");
  return (
    <CardList>
      {projects.map(({ project, contents }) => (
        <Row key={project.name} className="flex flex-wrap items-center justify-between gap-x-3 gap-y-2">
          <div className="min-w-0 grow basis-56">
            <p className="font-semibold">{project.name}</p>
            <p className="text-muted text-sm">
              {plural(project.runs, "run")} ·{" "}
              {project.retentionDays > 0
                ? `deleted after ${plural(project.retentionDays, "day")} without activity`
                : "kept for good"}
              {project.restricted && " · members only"}
              {project.minimumLevel && ` · verified from level “${project.minimumLevel}”`}
            </p>
            <p className="text-sm empty:hidden">{withheldFromDestinations(project, destinations)}</p>
          </div>
          <div className="flex flex-wrap gap-2">
            {(people.length > 1 || project.restricted || project.rulesByOwnersOnly) && (
              <AccessButton
                project={project}
                people={others}
                members={members.filter((member) => member.project === project.name)}
              />
            )}
            {(people.length > 1 || project.restricted) && (
              <AskingButton project={project} destinations={sharedDestinationsOf(project, destinations)} />
            )}
            <RetentionButton project={project} />
            <LevelsButton project={project} />
            <DeleteProjectButton project={project} contents={contents} />
          </div>
        </Row>
      ))}
    </CardList>
  );
}
