-- The planner is to expect 100 entries a run. After a spell of very short runs it would expect one, take any index that
-- begins with the run for as good as another, and read the whole of a long run to find one entry.
ALTER TABLE "loopwatch"."run_log" ALTER "run_id" SET (n_distinct = -0.01);
