ALTER TABLE "loopwatch"."directives" ADD COLUMN "automatic" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "loopwatch"."run_log" ADD COLUMN "clock_offset" double precision;--> statement-breakpoint
UPDATE "loopwatch"."directives" SET "automatic" = true WHERE "by" = 'Loopwatch' AND "kind" = 'pause';
