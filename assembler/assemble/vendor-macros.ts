import type { SourceFile } from '../syntax/source.ts';

/** Stands in for the file of the vendor's tools that old course material includes, and gives the same bytes. */
export const NIOS_MACROS: SourceFile = {
  path: 'de1-toolkit/nios_macros.s',
  content: `.ifndef _nios2_macros_
.set _nios2_macros_, 1

.macro movi32 register, value
  orhi \\register, zero, %hi(\\value)
  ori \\register, \\register, %lo(\\value)
.endm

.macro movia register, value
  movi32 \\register, \\value
.endm

# Takes one instruction if either half of the constant is zero.
.macro movik32 register, value
  .ifeq \\value & 0xffff0000
    ori \\register, zero, %lo(\\value)
  .else
    orhi \\register, zero, %hi(\\value)
    .ifne \\value & 0xffff
      ori \\register, \\register, %lo(\\value)
    .endif
  .endif
.endm

.macro gequ name, value
  .set \\name, \\value
  .globl \\name
.endm

.macro gfunc name
\\name:
  .globl \\name
  .type \\name, @function
.endm
.endif
`,
};
