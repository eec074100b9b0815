CREATE TABLE "loopwatch"."attachment_uses" (
	"run_id" uuid NOT NULL,
	"attachment" text NOT NULL,
	"kind" text NOT NULL,
	"tree" text NOT NULL,
	"at" double precision NOT NULL,
	CONSTRAINT "attachment_uses_run_id_attachment_kind_tree_pk" PRIMARY KEY("run_id","attachment","kind","tree")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."attachments" (
	"project_id" uuid NOT NULL,
	"id" text NOT NULL,
	"name" text NOT NULL,
	"type" text NOT NULL,
	"size" integer NOT NULL,
	"bytes" "bytea" NOT NULL,
	"sent_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "attachments_id_project_id_pk" PRIMARY KEY("id","project_id")
);
--> statement-breakpoint
ALTER TABLE "loopwatch"."attachment_uses" ADD CONSTRAINT "attachment_uses_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."attachments" ADD CONSTRAINT "attachments_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "attachment_uses_attachment_index" ON "loopwatch"."attachment_uses" USING btree ("attachment");--> statement-breakpoint
CREATE INDEX "attachments_project_id_sent_at_index" ON "loopwatch"."attachments" USING btree ("project_id","sent_at");