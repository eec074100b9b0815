ALTER TABLE "loopwatch"."people" ALTER COLUMN "password_hash" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "loopwatch"."people" ADD COLUMN "oidc_issuer" text;--> statement-breakpoint
ALTER TABLE "loopwatch"."people" ADD COLUMN "oidc_subject" text;--> statement-breakpoint
CREATE UNIQUE INDEX "people_oidc_issuer_oidc_subject_index" ON "loopwatch"."people" USING btree ("oidc_issuer","oidc_subject");