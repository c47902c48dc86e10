/** Sources that must be refused, and what the refusal says. Each is the file self.s. */
export const RUNAWAY_SOURCES = {
  'an include of itself': ['.include "self.s"', /nested more than 100/],
  'a macro that calls itself': ['.macro m\nm\n.endm\nm', /nested more than 100/],
  'a macro that doubles its calls': ['.macro m n\n.if \\n\nm \\n-1\nm \\n-1\n.endif\n.endm\nm 60', /makes more than/],
  'a macro that doubles its argument': ['.macro m a\nm \\a\\a\n.endm\nm x', /makes more than/],
  'a huge .rept': ['.rept 1000000000\nnop\n.endr', /makes more than/],
  'nested repeats': ['.rept 1000\n.rept 1000\n.rept 1000\nnop\n.endr\n.endr\n.endr', /makes more than/],
  'a huge .skip': ['.skip 0x7fffffff', /larger than 64 MiB/],
  'a huge .fill': ['.fill 0x7fffffff, 8, 1', /larger than 64 MiB/],
  'a huge .org': ['.org 0x7fffffff', /larger than 64 MiB/],
  'a size that depends on itself': ['a: .skip b-a+1\nb:', /never settles/],
  'a circle of symbols': ['.equ a, b\n.equ b, a\n.word a', /in terms of itself/],
  'deep brackets': [`.word ${'('.repeat(5000)}1`, /operators deep/],
  'deep conditionals': ['.if 1\n'.repeat(5000), /nested more than 1000/],
  'endless subsections': ['n = 0\n.rept 100000\nn = n+1\n.text n\n.endr', /more than 4096 sections/],
};
