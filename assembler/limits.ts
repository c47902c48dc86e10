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
  /** An S-record, HEX or MIF file. */
  textImageBytes: 48 << 20,
  /** Separate runs of bytes in an image file. */
  imagePieces: 65536,
  /** What is read from an ELF file: the symbols, the rows of the line table, and the length of a name. */
  symbols: 1_000_000,
  lineEntries: 2_000_000,
  nameBytes: 4096,
  /** Sections and subsections in one source file, and sections in an ELF file that we write. */
  sections: 4096,
  errors: 100,
} as const;
