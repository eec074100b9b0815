CREATE TABLE "loopwatch"."members" (
	"person_id" uuid NOT NULL,
	"project_id" uuid NOT NULL,
	"role" text NOT NULL,
	CONSTRAINT "members_person_id_project_id_pk" PRIMARY KEY("person_id","project_id")
);
--> statement-breakpoint
ALTER TABLE "loopwatch"."tokens" ADD COLUMN "owner_id" uuid;--> statement-breakpoint
ALTER TABLE "loopwatch"."hosts" ADD COLUMN "owner_id" uuid;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD COLUMN "owner_id" uuid;--> statement-breakpoint
ALTER TABLE "loopwatch"."members" ADD CONSTRAINT "members_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "loopwatch"."people"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."members" ADD CONSTRAINT "members_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."tokens" ADD CONSTRAINT "tokens_owner_id_people_id_fk" FOREIGN KEY ("owner_id") REFERENCES "loopwatch"."people"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."hosts" ADD CONSTRAINT "hosts_owner_id_people_id_fk" FOREIGN KEY ("owner_id") REFERENCES "loopwatch"."people"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD CONSTRAINT "runs_owner_id_people_id_fk" FOREIGN KEY ("owner_id") REFERENCES "loopwatch"."people"("id") ON DELETE set null ON UPDATE no action;