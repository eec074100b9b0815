CREATE FUNCTION "loopwatch"."refuse_change"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'The audit log is append-only: % on % is refused', TG_OP, TG_TABLE_NAME;
END $$;
--> statement-breakpoint
CREATE TRIGGER "audit_entries_append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "loopwatch"."audit_entries"
  FOR EACH STATEMENT EXECUTE FUNCTION "loopwatch"."refuse_change"();
--> statement-breakpoint
CREATE TRIGGER "audit_details_never_change" BEFORE UPDATE ON "loopwatch"."audit_details"
  FOR EACH STATEMENT EXECUTE FUNCTION "loopwatch"."refuse_change"();
