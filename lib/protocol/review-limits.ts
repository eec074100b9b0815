// Apart from the schemas, so that a screen can keep to them without loading zod.
export const MAX_COMMENTS = 200;
export const MAX_COMMENT_LENGTH = 4000;
export const MAX_QUOTE_LENGTH = 1000;
