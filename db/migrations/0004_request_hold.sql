ALTER TABLE "loopwatch"."requests" ADD COLUMN "hold" text;--> statement-breakpoint
-- Version 0.1.0 marked the server's own requests by their hash, and the two kinds only by their titles.
UPDATE "loopwatch"."requests"
SET "hold" = CASE WHEN "asked" ->> 'title' LIKE 'Raise%' THEN 'limit' ELSE 'stuck' END
WHERE "content_hash" = 'server';
