CREATE SCHEMA "loopwatch";
--> statement-breakpoint
CREATE TABLE "loopwatch"."invitations" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"hash" text NOT NULL,
	"email" text NOT NULL,
	"role" text NOT NULL,
	"invited_by" uuid NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "invitations_hash_unique" UNIQUE("hash"),
	CONSTRAINT "invitations_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."links" (
	"hash" text PRIMARY KEY NOT NULL,
	"purpose" text NOT NULL,
	"expires_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."pairings" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"session_id" uuid NOT NULL,
	"link_hash" text,
	"code_hash" text,
	"expires_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "pairings_sessionId_unique" UNIQUE("session_id"),
	CONSTRAINT "pairings_linkHash_unique" UNIQUE("link_hash"),
	CONSTRAINT "pairings_codeHash_unique" UNIQUE("code_hash")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."people" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"email" text NOT NULL,
	"name" text NOT NULL,
	"role" text NOT NULL,
	"password_hash" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "people_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."projects" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"demo" boolean DEFAULT false NOT NULL,
	"settings" json DEFAULT '{}' NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "projects_name_unique" UNIQUE("name")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."sessions" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"person_id" uuid NOT NULL,
	"user_agent" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_seen_at" timestamp (3) with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."settings" (
	"key" text PRIMARY KEY NOT NULL,
	"value" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."sign_in_attempts" (
	"key" text PRIMARY KEY NOT NULL,
	"count" integer NOT NULL,
	"resets_at" timestamp (3) with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."tokens" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"hash" text NOT NULL,
	"name" text NOT NULL,
	"project_id" uuid,
	"person_id" uuid,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_used_at" timestamp (3) with time zone,
	"revoked_at" timestamp (3) with time zone,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."audit_details" (
	"seq" bigint PRIMARY KEY NOT NULL,
	"run_id" text,
	"detail" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."audit_entries" (
	"seq" bigint PRIMARY KEY NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"action" text NOT NULL,
	"actor" text NOT NULL,
	"subject" text NOT NULL,
	"detail_digest" text NOT NULL,
	"previous" text NOT NULL,
	"hash" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."hosts" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"project_id" uuid NOT NULL,
	"name" text NOT NULL,
	"switched_away" boolean DEFAULT false NOT NULL,
	"away_after_minutes" double precision,
	"present_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "hosts_projectId_name_unique" UNIQUE("project_id","name")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."deliveries" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"destination_id" uuid NOT NULL,
	"outbox_id" uuid,
	"title" text NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"detail" text,
	"message_id" uuid,
	"attempts" integer DEFAULT 0 NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"due_at" timestamp (3) with time zone NOT NULL,
	"closed_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."destinations" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"name" text NOT NULL,
	"address" json NOT NULL,
	"preferences" json NOT NULL,
	"session_id" uuid,
	"origin" text NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"last_sent_at" timestamp (3) with time zone,
	"problem" text,
	"dead_at" timestamp (3) with time zone,
	"busy_until" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"lease_id" uuid,
	CONSTRAINT "destinations_sessionId_unique" UNIQUE("session_id")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."mutes" (
	"run_id" uuid PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."outbox" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"run_id" uuid,
	"project_id" uuid,
	"kind" text NOT NULL,
	"subject" text NOT NULL,
	"group" text,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"handled_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."directives" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"number" bigserial NOT NULL,
	"run_id" uuid NOT NULL,
	"origin_id" uuid,
	"kind" text NOT NULL,
	"text" text,
	"by" text NOT NULL,
	"status" text DEFAULT 'queued' NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"closed_at" timestamp (3) with time zone,
	"note" text
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."requests" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"run_id" uuid NOT NULL,
	"key" text,
	"content_hash" text NOT NULL,
	"asked" json NOT NULL,
	"blocking" boolean NOT NULL,
	"masked" boolean NOT NULL,
	"status" text DEFAULT 'pending' NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone,
	"closed_at" timestamp (3) with time zone,
	"closed_reason" text,
	"decision" json,
	"closer_hash" text,
	"last_polled_at" timestamp (3) with time zone,
	"delivered_at" timestamp (3) with time zone,
	"receipt_at" timestamp (3) with time zone,
	"applied" boolean,
	"receipt_note" text,
	"resumed_at" timestamp (3) with time zone,
	CONSTRAINT "requests_runId_key_unique" UNIQUE("run_id","key")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."rule_decisions" (
	"request_id" uuid PRIMARY KEY NOT NULL,
	"rule_id" uuid NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."rules" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"project_id" uuid NOT NULL,
	"run_id" uuid,
	"name" text NOT NULL,
	"outcome" text NOT NULL,
	"match" json NOT NULL,
	"note" text,
	"created_by" text NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone,
	"revoked_by" text,
	"revoked_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."checkpoints" (
	"run_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"at" double precision NOT NULL,
	"seq" double precision NOT NULL,
	"n" integer NOT NULL,
	"state" json NOT NULL,
	CONSTRAINT "checkpoints_run_id_position_pk" PRIMARY KEY("run_id","position")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."dismissals" (
	"run_id" uuid NOT NULL,
	"reason" text NOT NULL,
	"cause" text NOT NULL,
	CONSTRAINT "dismissals_run_id_reason_cause_pk" PRIMARY KEY("run_id","reason","cause")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."findings" (
	"id" uuid PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"reason" text NOT NULL,
	"cause" text NOT NULL,
	"open" boolean NOT NULL,
	"record" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."log_queue" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL,
	"at" double precision,
	"received_at" double precision NOT NULL,
	"note" json NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."run_log" (
	"run_id" uuid NOT NULL,
	"id" text NOT NULL,
	"at" double precision NOT NULL,
	"seq" double precision NOT NULL,
	"n" integer NOT NULL,
	"received_at" double precision NOT NULL,
	"origin" text NOT NULL,
	"type" text NOT NULL,
	"supersede_key" text,
	"superseded" boolean DEFAULT false NOT NULL,
	"body" json NOT NULL,
	CONSTRAINT "run_log_run_id_id_pk" PRIMARY KEY("run_id","id")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."run_words" (
	"run_id" uuid NOT NULL,
	"words" "tsvector" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."runs" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"project_id" uuid NOT NULL,
	"key" text NOT NULL,
	"parent_id" uuid,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"arrivals" integer DEFAULT 0 NOT NULL,
	"tail_at" double precision DEFAULT 0 NOT NULL,
	"tail_seq" double precision DEFAULT 0 NOT NULL,
	"fold" json,
	"fold_version" integer DEFAULT 0 NOT NULL,
	"behind" boolean DEFAULT false NOT NULL,
	"summary" json,
	"summary_version" integer DEFAULT 0 NOT NULL,
	"state" text DEFAULT 'idle' NOT NULL,
	"watched" boolean DEFAULT false NOT NULL,
	"active_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"heard_at" timestamp (3) with time zone,
	"deadline_at" timestamp (3) with time zone,
	"open_span" json,
	"indexed_arrivals" integer DEFAULT 0 NOT NULL,
	"limit_state" json,
	"limit_check_at" timestamp (3) with time zone,
	CONSTRAINT "runs_projectId_key_unique" UNIQUE("project_id","key")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."time_spans" (
	"run_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"started_at" timestamp (3) with time zone NOT NULL,
	"ended_at" timestamp (3) with time zone NOT NULL,
	"part" text NOT NULL,
	"cause" text,
	"request_id" uuid
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."verdicts" (
	"run_id" uuid NOT NULL,
	"position" integer NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"verdict" json NOT NULL,
	CONSTRAINT "verdicts_run_id_position_pk" PRIMARY KEY("run_id","position")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."lapses" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"schedule_id" uuid NOT NULL,
	"kind" text NOT NULL,
	"due_at" timestamp (3) with time zone NOT NULL,
	"last_due_at" timestamp (3) with time zone NOT NULL,
	"count" integer DEFAULT 1 NOT NULL,
	"run_ids" json NOT NULL,
	"cleared_at" timestamp (3) with time zone,
	"dismissed_at" timestamp (3) with time zone
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."schedules" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"project_id" uuid NOT NULL,
	"task" text NOT NULL,
	"cron" text NOT NULL,
	"time_zone" text NOT NULL,
	"grace_seconds" integer NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"due_at" timestamp (3) with time zone NOT NULL,
	"judge_at" timestamp (3) with time zone NOT NULL,
	"last_met_at" timestamp (3) with time zone,
	"awake_since" timestamp (3) with time zone NOT NULL,
	"swept_at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "schedules_projectId_task_cron_timeZone_unique" UNIQUE("project_id","task","cron","time_zone")
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."former_runs" (
	"id" uuid PRIMARY KEY NOT NULL,
	"run_id" uuid NOT NULL
);
--> statement-breakpoint
CREATE TABLE "loopwatch"."traces" (
	"project_id" uuid NOT NULL,
	"id" text NOT NULL,
	"memory" json,
	"heard_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "traces_project_id_id_pk" PRIMARY KEY("project_id","id")
);
--> statement-breakpoint
ALTER TABLE "loopwatch"."invitations" ADD CONSTRAINT "invitations_invited_by_people_id_fk" FOREIGN KEY ("invited_by") REFERENCES "loopwatch"."people"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."pairings" ADD CONSTRAINT "pairings_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "loopwatch"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."sessions" ADD CONSTRAINT "sessions_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "loopwatch"."people"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."tokens" ADD CONSTRAINT "tokens_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."tokens" ADD CONSTRAINT "tokens_person_id_people_id_fk" FOREIGN KEY ("person_id") REFERENCES "loopwatch"."people"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."audit_details" ADD CONSTRAINT "audit_details_seq_audit_entries_seq_fk" FOREIGN KEY ("seq") REFERENCES "loopwatch"."audit_entries"("seq") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."hosts" ADD CONSTRAINT "hosts_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."deliveries" ADD CONSTRAINT "deliveries_destination_id_destinations_id_fk" FOREIGN KEY ("destination_id") REFERENCES "loopwatch"."destinations"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."deliveries" ADD CONSTRAINT "deliveries_outbox_id_outbox_id_fk" FOREIGN KEY ("outbox_id") REFERENCES "loopwatch"."outbox"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."destinations" ADD CONSTRAINT "destinations_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "loopwatch"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."mutes" ADD CONSTRAINT "mutes_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."outbox" ADD CONSTRAINT "outbox_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."outbox" ADD CONSTRAINT "outbox_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."directives" ADD CONSTRAINT "directives_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."requests" ADD CONSTRAINT "requests_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."rule_decisions" ADD CONSTRAINT "rule_decisions_request_id_requests_id_fk" FOREIGN KEY ("request_id") REFERENCES "loopwatch"."requests"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."rule_decisions" ADD CONSTRAINT "rule_decisions_rule_id_rules_id_fk" FOREIGN KEY ("rule_id") REFERENCES "loopwatch"."rules"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."rules" ADD CONSTRAINT "rules_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."rules" ADD CONSTRAINT "rules_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."checkpoints" ADD CONSTRAINT "checkpoints_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."dismissals" ADD CONSTRAINT "dismissals_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."findings" ADD CONSTRAINT "findings_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."run_log" ADD CONSTRAINT "run_log_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."run_words" ADD CONSTRAINT "run_words_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD CONSTRAINT "runs_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."runs" ADD CONSTRAINT "runs_parent_id_runs_id_fk" FOREIGN KEY ("parent_id") REFERENCES "loopwatch"."runs"("id") ON DELETE set null ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."time_spans" ADD CONSTRAINT "time_spans_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."verdicts" ADD CONSTRAINT "verdicts_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."lapses" ADD CONSTRAINT "lapses_schedule_id_schedules_id_fk" FOREIGN KEY ("schedule_id") REFERENCES "loopwatch"."schedules"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."schedules" ADD CONSTRAINT "schedules_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."former_runs" ADD CONSTRAINT "former_runs_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "loopwatch"."runs"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "loopwatch"."traces" ADD CONSTRAINT "traces_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "loopwatch"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "sign_in_attempts_resets_at_index" ON "loopwatch"."sign_in_attempts" USING btree ("resets_at");--> statement-breakpoint
CREATE INDEX "audit_details_run_id_index" ON "loopwatch"."audit_details" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "audit_entries_subject_index" ON "loopwatch"."audit_entries" USING btree ("subject");--> statement-breakpoint
CREATE INDEX "deliveries_outbox_id_index" ON "loopwatch"."deliveries" USING btree ("outbox_id");--> statement-breakpoint
CREATE INDEX "deliveries_created_at_id_index" ON "loopwatch"."deliveries" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "deliveries_destination_id_closed_at_index" ON "loopwatch"."deliveries" USING btree ("destination_id","closed_at");--> statement-breakpoint
CREATE INDEX "deliveries_destination_id_due_at_index" ON "loopwatch"."deliveries" USING btree ("destination_id","due_at") WHERE status = 'queued';--> statement-breakpoint
CREATE INDEX "outbox_run_id_index" ON "loopwatch"."outbox" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "outbox_created_at_index" ON "loopwatch"."outbox" USING btree ("created_at") WHERE handled_at is null;--> statement-breakpoint
CREATE INDEX "outbox_handled_at_index" ON "loopwatch"."outbox" USING btree ("handled_at");--> statement-breakpoint
CREATE INDEX "directives_run_id_index" ON "loopwatch"."directives" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "directives_queued_index" ON "loopwatch"."directives" USING btree ("run_id") WHERE status = 'queued';--> statement-breakpoint
CREATE INDEX "requests_status_created_at_index" ON "loopwatch"."requests" USING btree ("status","created_at");--> statement-breakpoint
CREATE INDEX "requests_created_at_id_index" ON "loopwatch"."requests" USING btree ("created_at","id");--> statement-breakpoint
CREATE INDEX "requests_closed_at_id_index" ON "loopwatch"."requests" USING btree ("closed_at","id") WHERE closed_at is not null;--> statement-breakpoint
CREATE INDEX "requests_expires_at_index" ON "loopwatch"."requests" USING btree ("expires_at") WHERE status = 'pending';--> statement-breakpoint
CREATE INDEX "requests_unresumed_index" ON "loopwatch"."requests" USING btree ("run_id") WHERE resumed_at is null;--> statement-breakpoint
CREATE INDEX "rule_decisions_rule_id_index" ON "loopwatch"."rule_decisions" USING btree ("rule_id");--> statement-breakpoint
CREATE INDEX "rules_project_id_index" ON "loopwatch"."rules" USING btree ("project_id");--> statement-breakpoint
CREATE INDEX "rules_run_id_index" ON "loopwatch"."rules" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "findings_run_id_position_index" ON "loopwatch"."findings" USING btree ("run_id","position");--> statement-breakpoint
CREATE INDEX "findings_reason_run_id_index" ON "loopwatch"."findings" USING btree ("reason","run_id");--> statement-breakpoint
CREATE INDEX "log_queue_run_id_index" ON "loopwatch"."log_queue" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "run_log_run_id_at_seq_n_index" ON "loopwatch"."run_log" USING btree ("run_id","at","seq","n");--> statement-breakpoint
CREATE INDEX "run_log_landmarks_index" ON "loopwatch"."run_log" USING btree ("run_id","type") WHERE type not in ('tool.started', 'tool.finished', 'usage', 'heartbeat');--> statement-breakpoint
CREATE INDEX "run_log_run_id_supersede_key_index" ON "loopwatch"."run_log" USING btree ("run_id","supersede_key") WHERE supersede_key is not null and not superseded;--> statement-breakpoint
CREATE INDEX "run_words_run_id_index" ON "loopwatch"."run_words" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "run_words_words_index" ON "loopwatch"."run_words" USING gin ("words");--> statement-breakpoint
CREATE INDEX "runs_active_at_id_index" ON "loopwatch"."runs" USING btree ("active_at","id");--> statement-breakpoint
CREATE INDEX "runs_state_active_at_index" ON "loopwatch"."runs" USING btree ("state","active_at");--> statement-breakpoint
CREATE INDEX "runs_harness_index" ON "loopwatch"."runs" USING btree ((summary ->> 'harness'));--> statement-breakpoint
CREATE INDEX "runs_model_index" ON "loopwatch"."runs" USING btree ((summary ->> 'model'));--> statement-breakpoint
CREATE INDEX "runs_fold_version_index" ON "loopwatch"."runs" USING btree ("fold_version");--> statement-breakpoint
CREATE INDEX "runs_parent_id_index" ON "loopwatch"."runs" USING btree ("parent_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "runs_deadline_at_index" ON "loopwatch"."runs" USING btree ("deadline_at") WHERE deadline_at is not null;--> statement-breakpoint
CREATE INDEX "runs_limit_check_at_index" ON "loopwatch"."runs" USING btree ("limit_check_at") WHERE limit_check_at is not null;--> statement-breakpoint
CREATE INDEX "runs_behind_index" ON "loopwatch"."runs" USING btree ("id") WHERE behind;--> statement-breakpoint
CREATE INDEX "time_spans_run_id_position_index" ON "loopwatch"."time_spans" USING btree ("run_id","position");--> statement-breakpoint
CREATE INDEX "time_spans_ended_at_index" ON "loopwatch"."time_spans" USING btree ("ended_at");--> statement-breakpoint
CREATE INDEX "verdicts_at_index" ON "loopwatch"."verdicts" USING btree ("at");--> statement-breakpoint
CREATE INDEX "lapses_schedule_id_index" ON "loopwatch"."lapses" USING btree ("schedule_id");--> statement-breakpoint
CREATE UNIQUE INDEX "lapses_uncleared_index" ON "loopwatch"."lapses" USING btree ("schedule_id","kind") WHERE cleared_at is null;--> statement-breakpoint
CREATE INDEX "former_runs_run_id_index" ON "loopwatch"."former_runs" USING btree ("run_id");--> statement-breakpoint
CREATE INDEX "traces_heard_at_index" ON "loopwatch"."traces" USING btree ("heard_at");