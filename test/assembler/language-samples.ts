// Sources for the less usual parts of the language. The bytes of each are in
// fixtures/assembler/samples.json, which gnu.conformance.ts checks against GNU's tools.
export const SAMPLES = {
  'wide and rare data': [
    `.data
    .byte 1; .octa 0x112233445566778899aabbccddeeff00, -1; .byte 2; .16byte 5
    .dc.b 1; .dc.w 2; .dc.l 3; .dc 4; .dc.a 5; .ds.b 3; .ds.w 1, 7; .ds.l 1; .dcb.w 2, 0x1234; .dcb.b 3, 9
    .string16 "ab"; .string32 "c"; .string8 "d"; .word 10UL, [1+2]*3`,
  ],
  floats: ['.data\n.byte 1\n.float 1.5, -0.1, 0f2e3, inf, nan\n.double 1e300, -inf, nan, .5\n.dc.s 3\n.dc.d 4'],
  leb128: ['.data\na: .uleb128 0, 127, 128, b-a\n.sleb128 -1, 64, -65, a-b\n.skip 200\nb: .byte 1'],
  'patterned padding': [
    '.data\n.hword 1\n.balignw 8, 0x1234\n.word 2\n.p2alignl 4, 0x11223344\n.fill N, 2, 0x5566\n.equ N, 3',
  ],
  structures: ['.struct 0\nx: .skip 4\ny: .skip 2\nsize:\n.text\nldw r2, y(r3)\nmovi r2, size'],
  'string conditions': ['.ifeqs "a", "a"\nnop\n.elsec\nret\n.endc\n.ifnes "a", "a"\nret\n.endif'],
  'repeat spellings': ['.rep 2\n.irep r, r2, r3\nmov \\r, zero\n.endr\n.endr\n.irepc n, 45\nmovi r\\n, \\n\n.endr'],
  'lazy equates': ['n = 1\ntwice == n*2\n.word twice\nn = 5\n.word twice'],
  'weak references': ['.weakref maybe, absent\n.weak other\n.word maybe, other, 1'],
  'padding after constants': ['nop\n.section .rodata\n.byte 1'],
  'a colon after a target': ['a: br a:\nbeq r2, r3, a:'],
  'a label repeated in place': ['a:\na: br a'],
  'debugging directives': [
    '.file "a.c"\n.file 1 "a.c"\n.cfi_sections .debug_frame\n.hidden f\nf: .cfi_startproc\n.loc 1 3 0\nret\n.cfi_endproc\n.title "t"',
  ],
  subsections: ['.data\n.byte 1\n.pushsection .data, 2\n.byte 2\n.popsection\n.subsection 1\n.byte 3'],
  'sections with names of their own': [
    `.section .mine, "aw"\nm: .word 1\n.section .fast, "ax"\nf: ret\n.section .table, "a"\nt: .byte 2
    .section .heap, "aw", @nobits\nh: .skip 8\n.section .both, "awx"\nw: nop\n.section .rodata\n.byte 3\n.sdata\ns: .word 4
    .bss\nb: .skip 4\n.data\n.word m, f, t, h, w, s, b, _gp\n.text\nnop`,
  ],
  'common symbols': [
    '.comm alpha, 4\n.comm beta, 1\n.comm gamma, 40\n.comm delta, 100, 32\n.comm x, 2\n.comm y, 12\n.lcomm own, 3\n.word alpha, beta, gamma, delta, x, y, own',
    '.comm gamma, 80\n.comm zeta, 9\n.comm x, 2\n.bss\nz: .skip 5\n.text\n.word gamma, zeta, z',
  ],
  'merged strings': [
    '.section .rodata.str1.4,"aMS",@progbits,1\n.align 2\na: .string "the text"\n.align 2\nb: .string "text"\n.align 2\nc: .string "xt"\n.text\n.word a, b, c+1',
    '.section .rodata.str1.4,"aMS",@progbits,1\n.align 2\nd: .string "xt"\n.align 2\ne: .string ""\n.align 2\nf: .string "new"\n.text\n.word d, e, f',
  ],
  'one constant in two files': ['.global N\n.equ N, 4\n.word N', '.global N\n.equ N, 4\n.word N'],
};
