ALTER TABLE "loopwatch"."people" ADD COLUMN "now_shows" text DEFAULT 'mine' NOT NULL;--> statement-breakpoint
ALTER TABLE "loopwatch"."hosts" ADD COLUMN "token_id" uuid;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD COLUMN "token_id" uuid;--> statement-breakpoint
CREATE INDEX "runs_repo_index" ON "loopwatch"."runs" USING btree ((summary ->> 'repo'));--> statement-breakpoint
CREATE INDEX "runs_host_index" ON "loopwatch"."runs" USING btree ((summary ->> 'host'));--> statement-breakpoint
CREATE INDEX "runs_owner_id_index" ON "loopwatch"."runs" USING btree ("owner_id") WHERE owner_id is not null;