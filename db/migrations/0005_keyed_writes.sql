CREATE TABLE "loopwatch"."keyed_writes" (
	"id" text PRIMARY KEY NOT NULL,
	"started_at" timestamp (3) with time zone NOT NULL,
	"reply" text
);
--> statement-breakpoint
ALTER TABLE "loopwatch"."directives" ADD COLUMN "key" text;--> statement-breakpoint
CREATE INDEX "keyed_writes_started_at_index" ON "loopwatch"."keyed_writes" USING btree ("started_at");--> statement-breakpoint
CREATE UNIQUE INDEX "directives_run_id_key_index" ON "loopwatch"."directives" USING btree ("run_id","key");