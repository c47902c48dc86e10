// Sources that were written for another assembler, where one note says more than a hundred errors.

interface Dialect {
  readonly sign: RegExp;
  readonly message: string;
  readonly hint: string;
}

export interface ForeignSource {
  readonly message: string;
  readonly hint: string;
  /** The first line that shows it. */
  readonly line: number;
}

const EXAMINED_CHARACTERS = 100_000;
const FEWEST_SIGNS = 2;

const statement = (pattern: string): RegExp => new RegExp(`^[ \\t]*(?:\\w{1,80}:[ \\t]*)?(?:${pattern})`, 'gim');
const processor = (name: string, pattern: string): Dialect => ({
  sign: statement(pattern),
  message: `this file looks like assembly for ${name}, not for the Nios II`,
  hint: 'assemble it with the tools for that processor',
});

const DIALECTS: readonly Dialect[] = [
  processor('ARM', '(?:ldr|str)b?[ \\t]+r\\d+, ?[[=]|(?:mov|cmp)[ \\t]+r\\d+, ?#|bx[ \\t]+lr'),
  processor('MIPS', '(?:l[wia]|sw|addi?u?|jr|move)[ \\t]+\\$\\w'),
  processor('RISC-V', '(?:l[wia]|sw|mv|jalr?)[ \\t]+(?:[astx]\\d+|ra),|ecall'),
  processor(
    'an 8-bit processor of a logic course',
    '(?:\\w{1,80}[ \\t]+)?(?:(?:load|store|add|sub|nand|shift[lr]?)[ \\t]+k[0-3]\\b|db[ \\t]+%[01]|ori[ \\t]+\\d)',
  ),
  processor('x86', '(?:mov|push|pop|xor)[lq]?[ \\t]+%?[er]?(?:[a-d]x|[sb]p|[sd]i)\\b'),
  {
    sign: statement(
      '(?:addi?|sub|andi?|x?ori?|s[lr][la]i?|ld[wb]|st[wb]|b(?:eq|ne|lt|ge)u?|cmp\\w{2,4})[ \\t]+(?:[ast]\\d|v[01])[ \\t]*,',
    ),
    message: "this file is in the dialect of EPFL's Nios II simulator, with registers such as a0 and t0",
    hint: 'write # for ; comments, r2-r3 for v0-v1, r4-r7 for a0-a3, r8-r15 for t0-t7 and r16-r23 for s0-s7',
  },
  {
    sign: statement('#include[ \\t]*<|(?:int|void)[ \\t]+\\w+[ \\t]*\\('),
    message: 'this file looks like C, not assembly',
    hint: 'compile it with nios2-elf-gcc -S, and give the .s file',
  },
];

/** Asked only of a file that has failed. */
export function recogniseDialect(text: string): ForeignSource | undefined {
  const start = text.slice(0, EXAMINED_CHARACTERS);
  for (const { sign, message, hint } of DIALECTS) {
    const signs = [...start.matchAll(sign)];
    if (signs.length >= FEWEST_SIGNS) return { message, hint, line: start.slice(0, signs[0].index).split('\n').length };
  }
  return undefined;
}
