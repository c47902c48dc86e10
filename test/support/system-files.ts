// One small system of our own, written out in both of the vendor's formats.

export const CPU = {
  CPU_IMPLEMENTATION: '"small"',
  CPU_FREQ: '50000000u',
  RESET_ADDR: '0x00020000',
  EXCEPTION_ADDR: '0x00020020',
  INST_ADDR_WIDTH: '0x13',
  DATA_ADDR_WIDTH: '19',
  HARDWARE_MULTIPLY_PRESENT: '1',
  HARDWARE_DIVIDE_PRESENT: '0',
  ICACHE_SIZE: '4096',
};

const pio = (width, rest) => ({ DATA_WIDTH: width, HAS_OUT: 1, EDGE_TYPE: '"NONE"', ...rest });

/** Name, kind, base, span, interrupt and constants. */
export const PARTS = [
  ['ram', 'altera_avalon_onchip_memory2', 0x20000, 0x8000, -1, {}],
  ['debug_out', 'altera_avalon_jtag_uart', 0x41000, 8, 5, {}],
  ['tick', 'altera_avalon_timer', 0x41020, 32, 0, { LOAD_VALUE: 49999, COUNTER_SIZE: 32, SNAPSHOT: 1 }],
  ['pio_ledg', 'altera_avalon_pio', 0x41040, 16, -1, pio(8)],
  ['hex1', 'altera_avalon_pio', 0x41050, 16, -1, pio(7, { RESET_VALUE: '0x7f' })],
  ['hex0', 'altera_avalon_pio', 0x41060, 16, -1, pio(7, { RESET_VALUE: '0x7f' })],
  [
    'buttons',
    'altera_avalon_pio',
    0x41070,
    16,
    2,
    pio(4, { HAS_OUT: 0, HAS_IN: 1, CAPTURE: 1, EDGE_TYPE: '"FALLING"', IRQ_TYPE: 'EDGE' }),
  ],
  ['stamp', 'altera_avalon_sysid', 0x41080, 8, -1, { ID: '-2', TIMESTAMP: '1234u' }],
  ['link', 'altera_avalon_uart', 0x410a0, 32, 3, { BAUD: 9600, FIXED_BAUD: 1, PARITY: "'E'" }],
  ['card', 'altera_avalon_spi', 0x410c0, 32, 4, {}],
];

export function systemH(parts = PARTS, cpu = CPU, more = {}) {
  const defines = (prefix, values) =>
    Object.entries(values).map(([name, value]) => `#define ${prefix}_${name} ${value}`);
  return [
    '/* A system for tests */\n#ifndef __SYSTEM_H_\n#define __SYSTEM_H_',
    ...defines('ALT_CPU', { ARCHITECTURE: '"altera_nios2_qsys"', NAME: '"main"', ...cpu }),
    ...defines('ALT', {
      SYSTEM_NAME: '"team"',
      STDOUT_BASE: '0x41000',
      STDOUT_TYPE: '"altera_avalon_jtag_uart"',
      ...more,
    }),
    ...parts.flatMap(([name, kind, base, span, irq, constants]) =>
      defines(name.toUpperCase(), {
        BASE: `0x${base.toString(16)}`,
        SPAN: span,
        IRQ: irq,
        NAME: `"/dev/${name}"`,
        TYPE: `"${kind}"`,
        ...constants,
      }),
    ),
    '#endif /* __SYSTEM_H_ */\n',
  ].join('\n');
}

const element = (tag, fields) =>
  `<${tag}>${Object.entries(fields)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join('')}</${tag}>\n`;
const macros = (values) =>
  Object.entries(values)
    .map(([name, value]) => element('assignment', { name: `embeddedsw.CMacro.${name}`, value }))
    .join('');

export function sopcinfo(parts = PARTS, cpus = { main: CPU }) {
  const blocks = (some) =>
    some
      .map(([moduleName, , baseAddress, span], index) =>
        element('memoryBlock', {
          isBridge: false,
          moduleName,
          slaveName: some[index - 1]?.[0] === moduleName ? 's2' : 's1',
          baseAddress,
          span,
        }),
      )
      .join('');
  const interrupts = parts
    .filter((part) => part[4] >= 0)
    .map((part) => element('interrupt', { moduleName: part[0], interruptNumber: part[4] }));
  const cores = Object.entries(cpus).map(
    ([name, cpu]) => `<module name="${name}"\n kind="altera_nios2_qsys">${macros(cpu)}
      <interface name="data_master">${blocks(parts)}</interface>
      <interface name="instruction_master">${blocks(parts.slice(0, 1))}</interface>
      <interface name="d_irq" kind="interrupt_receiver">${interrupts.join('')}</interface></module>`,
  );
  const modules = parts.map(
    ([name, kind, , , , constants]) => `<module name="${name}" kind="${kind}">${macros(constants)}</module>`,
  );
  return `<?xml version="1.0"?>\n<!-- <not-the-root> -->\n<EnsembleReport name="team">${[...cores, ...new Set(modules)].join('\n')}</EnsembleReport>\n`;
}
