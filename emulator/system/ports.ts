// Parallel ports from a system's file. The file does not say what the pins are wired to, so the
// LEDs, digits, switches and keys are told by the ports' names.
import type { Edge } from '../devices/input-port.ts';
import type { PioSettings } from '../devices/pio.ts';
import { DE1_SOC } from './de1-soc.ts';
import type { Component } from './design.ts';
import type { DeviceSettings, PanelRole } from './system.ts';

export type Port = DeviceSettings & { readonly role?: PanelRole };

/** What the DE1 has of each. A system.h does not give a University Program port's width. */
const DE1_WIDTHS: Readonly<Record<PanelRole, number>> = {
  redLeds: 10,
  greenLeds: 8,
  digits: 32,
  switches: 10,
  keys: 4,
};

/** The words of a name, as in "pio led g" for pioLED_G2. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^A-Za-z]+/g, ' ')
    .toLowerCase();

function outputRole(name: string): PanelRole | undefined {
  const words = wordsOf(name);
  if (/\bhex|seg/.test(words)) return 'digits';
  if (!/\b(red|green|[rg]|pio)?led(s|[rg]s?|pio)?\b/.test(words)) return undefined;
  return /green|ledg|gled|\bg\b/.test(words) ? 'greenLeds' : 'redLeds';
}

function inputRole(name: string): PanelRole | undefined {
  const words = wordsOf(name);
  if (/\bkeys?\b|button|\bbtns?\b/.test(words)) return 'keys';
  return /switch|slider|\bsws?\b/.test(words) ? 'switches' : undefined;
}

function edgeNamed(text: string): Edge | undefined {
  if (/^rising/i.test(text)) return 'rising';
  if (/^falling/i.test(text)) return 'falling';
  return /^(any|either)/i.test(text) ? 'any' : undefined;
}

const interruptNamed = (text: string): PioSettings['interrupt'] =>
  (['level', 'edge'] as const).find((kind) => kind === text.toLowerCase());

function pioDirection({ settings }: Component): PioSettings['direction'] {
  if (settings.flag('HAS_TRI')) return 'bidir';
  if (!settings.flag('HAS_IN')) return 'output';
  return settings.flag('HAS_OUT') ? 'inout' : 'input';
}

/** altera_avalon_pio. */
export function standardPort(component: Component): Port {
  const { name, base, settings } = component;
  const width = settings.number('DATA_WIDTH', 1, 32, 32);
  const direction = pioDirection(component);
  const named = direction === 'input' ? inputRole(name) : outputRole(name);
  // A port of another width feeds a decoder, not the segments.
  const role = named === 'digits' && width % 7 && width % 8 ? undefined : named;
  // The DE1-SoC Computer inverts its keys and segments outside the system.
  const isInverted = DE1_SOC.devices.some((device) => device.base === base && device.role === role);
  return {
    kind: 'pio',
    width,
    direction,
    edge: settings.flag('CAPTURE') ? edgeNamed(settings.text('EDGE_TYPE')) : undefined,
    interrupt: interruptNamed(settings.text('IRQ_TYPE')),
    clearsBitwise: settings.flag('BIT_CLEARING_EDGE_REGISTER'),
    modifiesBits: settings.flag('BIT_MODIFYING_OUTPUT_REGISTER'),
    resetValue: settings.word('RESET_VALUE', 0),
    activeLow: (role === 'keys' || role === 'digits') && !isInverted,
    role,
  };
}

/** altera_up_avalon_parallel_port, with settings of the user's own. It then acts as a standard port. */
function customPort({ name, settings }: Component): Port {
  const text = settings.text('custom_direction');
  const direction = /^input only/i.test(text) ? 'input' : /^output only/i.test(text) ? 'output' : 'bidir';
  return {
    kind: 'pio',
    width: settings.number('custom_DW', 1, 32, 32),
    direction,
    edge: settings.flag('capture') ? edgeNamed(settings.text('edge')) : undefined,
    interrupt: settings.flag('irq') ? interruptNamed(settings.text('irq_type')) : undefined,
    role: direction === 'input' ? inputRole(name) : outputRole(name),
  };
}

/** altera_up_avalon_parallel_port. */
export function universityPort(component: Component): Port {
  const { name, settings } = component;
  if (settings.flag('custom_port')) return customPort(component);
  const preset = settings.text('preset');
  const words = preset === 'LEDs' ? `${settings.text('leds')} leds` : preset || name;
  const role = outputRole(words) ?? inputRole(words);
  const width = settings.number('DW', 1, 32, role ? DE1_WIDTHS[role] : 32);
  if (!role) return { kind: 'expansionPort', width };
  if (role !== 'switches' && role !== 'keys') return { kind: 'outputPort', width, role };
  const capturesEdges = preset ? settings.flag('capture') : role === 'keys';
  return { kind: 'inputPort', width, capturesEdges, role };
}
