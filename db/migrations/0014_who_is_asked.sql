ALTER TABLE "loopwatch"."people" ADD COLUMN "slack_member_id" text;--> statement-breakpoint
ALTER TABLE "loopwatch"."requests" ADD COLUMN "approvers" json;--> statement-breakpoint
ALTER TABLE "loopwatch"."requests" ADD COLUMN "run_owner_id" uuid;--> statement-breakpoint
ALTER TABLE "loopwatch"."requests" ADD COLUMN "escalates_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "loopwatch"."requests" ADD COLUMN "escalated_at" timestamp (3) with time zone;--> statement-breakpoint
ALTER TABLE "loopwatch"."requests" ADD COLUMN "stranded" boolean DEFAULT false NOT NULL;