ALTER TABLE "loopwatch"."tokens" ADD COLUMN "made_by" uuid;--> statement-breakpoint
-- Version 0.1.0 did not record who had asked for the demo's token, so nothing could end it.
UPDATE "loopwatch"."tokens" SET "revoked_at" = now()
WHERE "revoked_at" IS NULL AND "name" = 'Demo' AND "project_id" IN (SELECT "id" FROM "loopwatch"."projects" WHERE "demo");
