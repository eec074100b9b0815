ALTER TABLE "loopwatch"."pairings" ALTER COLUMN "session_id" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "loopwatch"."pairings" ADD COLUMN "person_id" uuid;--> statement-breakpoint
ALTER TABLE "loopwatch"."pairings" ADD CONSTRAINT "pairings_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "loopwatch"."people"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."pairings" ADD CONSTRAINT "pairings_personId_unique" UNIQUE("person_id");