ALTER TABLE "loopwatch"."directives" ADD COLUMN "review" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD COLUMN "ready_at" timestamp (3) with time zone;--> statement-breakpoint
CREATE INDEX "run_log_reviews_index" ON "loopwatch"."run_log" USING btree ("received_at") WHERE type = 'review.recorded';--> statement-breakpoint
CREATE INDEX "runs_ready_at_index" ON "loopwatch"."runs" USING btree ("ready_at") WHERE ready_at is not null;