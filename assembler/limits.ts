/** Past these the assembler refuses, so that a runaway source fails quickly. */
export const LIMITS = {
  sourceBytes: 32 << 20,
  /** Includes, macros and repeats inside one another. */
  nesting: 100,
  expressionDepth: 200,
  /** Statements made by macros, repeats and includes, in one file. */
  expandedStatements: 1_000_000,
  expandedBytes: 32 << 20,
  imageBytes: 64 << 20,
  errors: 100,
} as const;
