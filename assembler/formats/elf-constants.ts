export const ELF_MAGIC: readonly number[] = [0x7f, 0x45, 0x4c, 0x46];
export const EM_ALTERA_NIOS2 = 113;
export const ET_EXEC = 2;
export const PT_LOAD = 1;
export const SHN_ABS = 0xfff1;
export const STB_GLOBAL = 1;

export const HEADER_SIZE = 52;
export const PROGRAM_HEADER_SIZE = 32;
export const SECTION_HEADER_SIZE = 40;
export const SYMBOL_SIZE = 16;

export const enum SectionType {
  Progbits = 1,
  Symtab = 2,
  Strtab = 3,
  Nobits = 8,
}

export const enum SectionFlag {
  Write = 1,
  Alloc = 2,
  Execute = 4,
}

export const enum SymbolType {
  None,
  Object,
  Function,
}
