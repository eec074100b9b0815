-- These are written with every batch of events, and the default compression took a third of the database's time.
DO $$
BEGIN
  ALTER TABLE "loopwatch"."runs" ALTER "fold" SET COMPRESSION lz4, ALTER "summary" SET COMPRESSION lz4;
  ALTER TABLE "loopwatch"."checkpoints" ALTER "state" SET COMPRESSION lz4;
  ALTER TABLE "loopwatch"."run_log" ALTER "body" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
  -- This Postgres was built without lz4, and keeps its default.
END $$;
