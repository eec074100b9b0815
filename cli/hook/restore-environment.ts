// Imported first, since other modules read the environment as they load.
import { restorePassedVariables } from "@/lib/harnesses/shared/hooks/variables";

restorePassedVariables(process.env);
