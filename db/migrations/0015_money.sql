CREATE TABLE "loopwatch"."budgets" (
	"project_id" uuid PRIMARY KEY NOT NULL,
	"day" text NOT NULL,
	"budget_usd" double precision NOT NULL,
	"raised_to_usd" double precision,
	"holding" boolean NOT NULL,
	"request_id" uuid,
	"offered_usd" double precision
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."prices" (
	"model" text PRIMARY KEY NOT NULL,
	"price" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."spend" (
	"run_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"source" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"model" text,
	"input_tokens" double precision NOT NULL,
	"output_tokens" double precision NOT NULL,
	"cache_read_tokens" double precision NOT NULL,
	"cache_write_tokens" double precision NOT NULL,
	"cost_usd" double precision,
	"estimated_usd" double precision,
	"is_total" boolean NOT NULL,
	"period" integer NOT NULL,
	CONSTRAINT "spend_run_id_position_pk" PRIMARY KEY("run_id","position")
);
--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD COLUMN "usage_source" text;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD COLUMN "billed_to_parent" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "loopwatch"."budgets" ADD CONSTRAINT "budgets_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."spend" ADD CONSTRAINT "spend_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "spend_at_index" ON "loopwatch"."spend" USING btree ("at");--> statement-breakpoint
CREATE INDEX "spend_totals_index" ON "loopwatch"."spend" USING btree ("run_id","at") WHERE is_total;