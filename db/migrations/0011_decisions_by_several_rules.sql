ALTER TABLE "loopwatch"."rule_decisions" DROP CONSTRAINT "rule_decisions_pkey";--> statement-breakpoint
ALTER TABLE "loopwatch"."rule_decisions" ADD CONSTRAINT "rule_decisions_request_id_rule_id_pk" PRIMARY KEY("request_id","rule_id");
